#include "edit/defragment.hpp"

#include <utility>

namespace spvopt {
namespace {

/// A smaller function fits in the cache however scattered it is.
constexpr std::uint32_t kMinInstructions = 1 << 16;
constexpr std::uint32_t kSampleSize = kMinInstructions / 4;
/// A hardware prefetcher covers steps of up to this many bytes.
constexpr std::uintptr_t kMaxDistance = 256;

bool isScattered(const Function& function) {
  std::uint32_t steps = 0;
  std::uint32_t jumps = 0;
  std::uintptr_t last = 0;
  for (const Block* block : function.blocks()) {
    for (const Instruction* instruction : block->allInstructions()) {
      const auto address = reinterpret_cast<std::uintptr_t>(instruction);
      jumps += address - std::exchange(last, address) > kMaxDistance ? 1 : 0;
      if (++steps == kSampleSize) return jumps > steps / 8;
    }
  }
  return false;
}

}  // namespace

void defragment(Function& function) {
  if (function.instructionCount() >= kMinInstructions && isScattered(function)) function.module().relocate(function);
}

}  // namespace spvopt

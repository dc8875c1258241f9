#include "analysis/staging_loads.hpp"

#include <algorithm>

#include "analysis/aliasing.hpp"
#include "analysis/all_instructions.hpp"

namespace spvopt {
namespace {

/// Looks through the conversions that a copy between two layouts needs.
Instruction* sourceOf(Instruction* value) {
  constexpr int kMaxSteps = 8;
  for (int step = 0; step < kMaxSteps; ++step) {
    if (!value->is(Op::FConvert, Op::SConvert, Op::UConvert, Op::CopyLogical, Op::CompositeConstruct,
                   Op::CompositeExtract)) {
      break;
    }
    value = value->operand(0);
  }
  return value;
}

StorageClass storageOf(const Instruction& access) { return access.operand(0)->type()->storageClass(); }

}  // namespace

std::vector<Instruction*> findStagingLoads(const Function& function) {
  constexpr std::size_t kMaxBuffers = 32;
  std::vector<Instruction*> loads;
  forEachInstruction(function, [&](const Instruction* store) {
    if (!store->is(Op::Store) || storageOf(*store) != StorageClass::Workgroup || loads.size() == kMaxBuffers) return;
    Instruction* load = sourceOf(store->operand(1));
    if (!load->is(Op::Load) || !isBufferClass(storageOf(*load))) return;
    if (std::ranges::none_of(loads, [&](const Instruction* known) { return readSameBuffer(*load, *known); })) {
      loads.push_back(load);
    }
  });
  return loads;
}

bool readSameBuffer(const Instruction& load, const Instruction& other) {
  if (storageOf(load) == StorageClass::PhysicalStorageBuffer) return storageOf(other) == storageOf(load);
  return rootOf(load.operand(0)) == rootOf(other.operand(0));
}

}  // namespace spvopt

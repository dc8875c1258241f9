#include "passes/memory/access_table.hpp"

#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {

void AccessTable::push(const PointerPath& path, Instruction* access) {
  if (Instruction* earlier = std::exchange(topOf(path), access)) earlier_[access] = earlier;
}

Instruction*& AccessTable::topOf(const PointerPath& path) {
  constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  std::uint64_t hash = path.root()->index() * kOddMultiplier;
  for (const Instruction* index : path.indices()) {
    hash = (hash + 1 + constantIndex(index).value_or(~std::uint64_t{index->index()})) * kOddMultiplier;
    hash ^= hash >> 29;
  }
  return tops_.find(hash >> 32, [&](const Instruction& access) {
    const PointerPath other(access.operand(0));
    return other.indices().size() == path.indices().size() && other.contains(path);
  });
}

bool isPlainAccess(const Instruction& instruction) {
  return instruction.is(Op::Load, Op::Store) && instruction.operand(0)->type()->isPointer() &&
         !isVolatileAccess(instruction);
}

}  // namespace spvopt

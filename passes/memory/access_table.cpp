#include "passes/memory/access_table.hpp"

namespace spvopt {

void AccessTable::push(const PointerPath& path, Instruction* access) {
  pushed_ |= summaryOf(path);
  if (Instruction* earlier = std::exchange(topOf(path), access)) earlier_[access] = earlier;
}

Instruction*& AccessTable::topOf(const PointerPath& path) {
  return tops_.find(hashOf(path), [&](const Instruction& access) {
    const PointerPath other(access.operand(0));
    return other.indices().size() == path.indices().size() && other.contains(path);
  });
}

}  // namespace spvopt

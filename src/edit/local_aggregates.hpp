#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// A local array, struct, matrix or vector that is only loaded from and stored to, with all its uses.
struct LocalAggregate {
  Instruction* variable;
  /// These three in structured order.
  std::vector<Instruction*> loads;
  std::vector<Instruction*> stores;
  std::vector<Instruction*> chains;
  std::vector<Instruction*> declarations;

  Type* type() const { return variable->type()->pointee(); }
  Instruction* initializer() const { return variable->operandCount() > 1 ? variable->operand(1) : nullptr; }
};

/// Those of `function`; free of cost if it has no such variable. Each OpCopyMemory from or to one becomes a load and a
/// store first, which sets `changed`.
std::vector<LocalAggregate> gatherLocalAggregates(Function& function, bool& changed);

}  // namespace spvopt

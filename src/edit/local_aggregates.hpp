#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// A local array, struct, matrix or vector that is only loaded from and stored to, with all its uses.
struct LocalAggregate {
  Instruction* variable;
  /// The loads, stores and chains are each in structured order.
  std::vector<Instruction*> loads;
  std::vector<Instruction*> stores;
  std::vector<Instruction*> chains;
  std::vector<Instruction*> declarations;

  Type* type() const { return variable->type()->pointee(); }
  Instruction* initializer() const { return initializerOf(*variable); }
};

/// Returns the local aggregates of `function` whose types are wanted, without a scan if it has no such variable. It
/// first splits each OpCopyMemory from or to one of them into a load and a store, and then sets `changed`.
std::vector<LocalAggregate> gatherLocalAggregates(Function& function, bool (*isWanted)(const Type&), bool& changed);

}  // namespace spvopt

#pragma once

#include "analysis/memory_effect.hpp"
#include "analysis/pointer_path.hpp"
#include "ir/operation_table.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// For each place in memory, a stack of the loads and stores of exactly that place that a walk has met.
class AccessTable {
 public:
  explicit AccessTable(const Module& module) : earlier_(module) {}

  /// `path` is that of the access, and is exact.
  void push(const PointerPath& path, Instruction* access);

  /// The latest access of `path` for which `isUsable` holds, or null. The walk must have left those for which it does
  /// not hold behind for good: they are dropped.
  template <class Predicate>
  Instruction* latest(const PointerPath& path, Predicate isUsable) {
    Instruction*& top = topOf(path);
    while (top && !isUsable(top)) {
      Instruction* below = earlier_.get(top);
      if (!below) return nullptr;
      top = below;
    }
    return top;
  }

 private:
  Instruction*& topOf(const PointerPath& path);

  OperationTable tops_;
  InstructionMap<Instruction*> earlier_;
};

}  // namespace spvopt

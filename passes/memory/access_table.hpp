#pragma once

#include "analysis/memory_effect.hpp"
#include "analysis/pointer_path.hpp"
#include "ir/bits.hpp"
#include "ir/operation_table.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// A scoped hash table of memory accesses: for each address, a stack of the loads and stores that a walk has met.
class AccessTable {
 public:
  explicit AccessTable(const Module& module) : earlier_(module) {}

  /// `path` must be the exact path of the pointer of `access`.
  void push(const PointerPath& path, Instruction* access);

  /// Returns the latest access to `path` for which `isUsable` holds, or null. The accesses above it in the stack are
  /// dropped, so `isUsable` must never hold again for an access that it has rejected.
  template <class Predicate>
  Instruction* latest(const PointerPath& path, Predicate isUsable) {
    if ((pushed_ & summaryOf(path)) == 0) return nullptr;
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

  /// One bit, which follows from the root and the number of indices.
  static std::uint64_t summaryOf(const PointerPath& path) {
    return std::uint64_t{1} << (mixHash(std::uint64_t{path.root()->index()} << 4, path.indices().size()) >> 58);
  }

  /// A Bloom filter of the paths in the table. Most lookups miss, and it spares them the hash of their indices.
  std::uint64_t pushed_ = 0;
  OperationTable tops_;
  InstructionMap<Instruction*> earlier_;
};

}  // namespace spvopt

#pragma once

#include "passes/mem2reg/local_accesses.hpp"

namespace spvopt {

/// Decides which parts of the promotable variables become SSA values of their own, the slots.
///
/// A struct or array that is accessed piecewise is split, so that a store to one member needs no phi for the others.
/// But each access to a split aggregate as a whole touches all its slots, so it stays one slot where that would cost
/// more than a constant times its accesses. Vectors and matrices always stay whole, as hardware keeps them so.
class SlotLayout {
 public:
  using PartIndex = LocalAccesses::PartIndex;

  /// Adds the members that no access chain names to the aggregates that are both split and accessed whole.
  explicit SlotLayout(LocalAccesses& locals);

  /// The slots are the parts that are not split and whose parent is, or that have none.
  bool isSplit(PartIndex part) const { return holders_[part] == LocalAccesses::kNone; }
  /// For a part that is not split: the slot that it is or lies in.
  PartIndex holder(PartIndex part) const { return holders_[part]; }

 private:
  std::vector<PartIndex> holders_;
};

}  // namespace spvopt

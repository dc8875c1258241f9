#pragma once

#include "passes/mem2reg/local_accesses.hpp"

namespace spvopt {

/// Scalar replacement of aggregates (SROA): chooses the slots, the parts of a variable that become SSA variables.
///
/// A struct or array that is accessed by member is split, so that a store to one member needs no phi for the others.
/// But an access to the whole then touches every slot, so an aggregate stays one slot if splitting would multiply its
/// accesses by more than a constant. Vectors and matrices are never split, as hardware keeps them whole.
class SlotLayout {
 public:
  using PartIndex = LocalAccesses::PartIndex;

  /// An aggregate that is split and also accessed whole needs all its members, so the missing ones join `locals`.
  explicit SlotLayout(LocalAccesses& locals);

  /// A part is a slot if it is not split, and is either a whole variable or a member of a split part.
  bool isSplit(PartIndex part) const { return enclosingSlots_[part] == LocalAccesses::kNone; }
  /// Returns the slot that is or contains `part`, which must not be split.
  PartIndex enclosingSlot(PartIndex part) const { return enclosingSlots_[part]; }

 private:
  std::vector<PartIndex> enclosingSlots_;
};

}  // namespace spvopt

#pragma once

#include <functional>

#include "edit/promotion/fragment.hpp"

namespace spvopt {

/// Describes how one copy iterates over the elements of a region. The pass supplies the iteration, and the callback
/// decides what is done with each element.
struct CopyPlan {
  enum class Elements : std::uint8_t {
    /// Visit every element of the storage that the copy may touch.
    All,
    /// Visit only the elements to transfer. The walk guards each visit, so that no other address is even computed.
    Copied,
  };
  /// Emits the code for one element before `position`. `slot` is the element's index in the storage, and `original`
  /// points to it in the promoted memory; it is null for Elements::All.
  using Visit = std::function<void(Instruction* position, Instruction* slot, Instruction* original)>;

  /// The types of the values that are supplied only when the copy is placed, such as an origin, pitches or a mask.
  std::vector<Type*> inputTypes;
  /// Emits a walk over `elements` before `position`, with edit/structured.hpp.
  std::function<void(Instruction* position, Values inputs, Elements elements, const Visit& visit)> walk;
  /// The memory operands for accesses to the original, such as Aligned, and to the storage.
  std::vector<Operand> originalOperands;
  std::vector<Operand> storageOperands;
  /// If this is set, it converts each loaded element to the type of the storage, which cannot hold it as it is.
  std::optional<Op> widening;
};

}  // namespace spvopt

#pragma once

#include <functional>

#include "edit/promotion/fragment.hpp"

namespace spvopt {

/// How one copy goes over the elements of a region. The pass knows this; what is done with each element is up to the
/// callback.
struct CopyPlan {
  enum class Elements : std::uint8_t {
    /// Those of the storage that the copy may touch.
    All,
    /// Those to transfer. The walk guards the visit, so that no other address is even formed.
    Copied,
  };
  /// Emits the code for one element before `position`. `slot` is the element's index in the storage, and `original`
  /// points to it in the promoted memory; it is null for Elements::All.
  using Visit = std::function<void(Instruction* position, Instruction* slot, Instruction* original)>;

  /// What the walk needs to be told where the copy is placed: an origin, pitches, a mask.
  std::vector<Type*> inputTypes;
  /// Emits a walk over `elements` before `position`, with edit/structured.hpp.
  std::function<void(Instruction* position, Values inputs, Elements elements, const Visit& visit)> walk;
  /// The memory operands for accesses to the original, such as Aligned, and to the storage.
  std::vector<Operand> originalOperands;
  std::vector<Operand> storageOperands;
};

}  // namespace spvopt

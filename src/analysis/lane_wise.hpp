#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether the operation takes scalars and vectors alike, computes each lane of its result from the same lane of its
/// arguments, and is harmless whatever they hold.
bool isLaneWise(const Instruction& instruction);

/// The number of operands before the arguments: those that name an extended instruction.
inline std::uint32_t firstArgument(const Instruction& instruction) { return instruction.is(Op::ExtInst) ? 2 : 0; }

/// An OpCompositeExtract of one lane of a vector, which may itself be a part of a matrix or an aggregate.
struct ExtractedLane {
  /// The operands of the extract that would give the vector: a value, and maybe a path.
  Operands source;
  Type* vectorType;
  std::uint32_t index;

  bool isNested() const { return source.size() > 1; }
  /// Equal for the lanes of one vector.
  std::uint64_t sourceHash() const { return hashOperation(Op::CompositeExtract, vectorType, source); }
};

std::optional<ExtractedLane> extractedLane(const Instruction& value);

}  // namespace spvopt

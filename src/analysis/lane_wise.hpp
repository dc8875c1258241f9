#pragma once

#include <functional>

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether the operation takes scalars and vectors alike, computes each lane of its result from the same lane of its
/// arguments, and is harmless whatever they hold.
bool isLaneWise(const Instruction& instruction);

/// Returns the index of the first argument, which follows the operands that name an extended instruction.
inline std::uint32_t firstArgument(const Instruction& instruction) { return instruction.is(Op::ExtInst) ? 2 : 0; }

/// Where a scalar stands in a vector.
struct LanePosition {
  /// This number is equal for the lanes of one vector, and 0 for a scalar that is in no vector.
  std::uint64_t vector = 0;
  std::uint32_t index = 0;
  std::uint32_t laneCount = 0;
};

/// If `lanes` begin with all the lanes of one vector, in order, returns how many those are. Otherwise returns 0.
template <class Lanes, class PositionOf>
std::uint32_t wholeVectorPrefix(const Lanes& lanes, PositionOf positionOf) {
  const LanePosition first = std::invoke(positionOf, lanes[0]);
  if (first.index != 0 || first.laneCount > lanes.size()) return 0;
  for (std::uint32_t i = 1; i < first.laneCount; ++i) {
    const LanePosition lane = std::invoke(positionOf, lanes[i]);
    if (lane.vector != first.vector || lane.index != i) return 0;
  }
  return first.laneCount;
}

/// An OpCompositeExtract of one lane of a vector, which may itself be a part of a matrix or an aggregate.
struct ExtractedLane {
  /// The operands of the extract that would give the vector: a value, and maybe a path.
  Operands source;
  Type* vectorType;
  std::uint32_t index;

  bool isNested() const { return source.size() > 1; }
  /// The vector's number is a hash. It is good enough to count costs by, but only `source` proves two vectors equal.
  LanePosition position() const {
    return {hashOperation(Op::CompositeExtract, vectorType, source), index, vectorType->laneCount()};
  }
};

std::optional<ExtractedLane> extractedLane(const Instruction& value);

}  // namespace spvopt

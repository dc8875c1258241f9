#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// The operand positions of an image instruction's operand mask, and of its Offset or ConstOffset argument.
struct ImageOffset {
  std::size_t maskPosition;
  std::size_t position;
};

/// Returns nullopt unless the instruction has exactly one of Offset and ConstOffset.
std::optional<ImageOffset> findImageOffset(const Instruction& instruction);
/// The same for the four offsets of a gather, its ConstOffsets argument.
std::optional<ImageOffset> findGatherOffsets(const Instruction& instruction);

}  // namespace spvopt

#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Where an image instruction has its Offset or ConstOffset, among its operands.
struct ImageOffset {
  std::size_t maskPosition;
  std::size_t position;
};

/// Returns nullopt unless the instruction has exactly one of the two.
std::optional<ImageOffset> findImageOffset(const Instruction& instruction);

}  // namespace spvopt

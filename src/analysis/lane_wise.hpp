#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether the operation takes scalars and vectors alike, computes each lane of its result from the same lane of its
/// arguments, and is harmless whatever they hold.
bool isLaneWise(const Instruction& instruction);

/// The number of operands before the arguments: those that name an extended instruction.
inline std::uint32_t firstArgument(const Instruction& instruction) { return instruction.is(Op::ExtInst) ? 2 : 0; }

}  // namespace spvopt

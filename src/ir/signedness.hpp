#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether the integer operands of an operation have the signedness that it implies: that of its opcode, as for
/// OpShiftRightLogical, and otherwise that of its result and of each other.
///
/// SPIR-V does not ask for this, since the opcode alone says how the bits are read. But naga goes by the types. It
/// turns OpShiftRightLogical of a signed value into an arithmetic shift, and refuses a bitwise operation on both kinds.
bool hasImpliedSignedness(Op op, Type* type, Operands operands);

}  // namespace spvopt

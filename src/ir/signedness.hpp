#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether the integer operands of an operation have the signedness that it implies: that of its opcode, as for
/// OpShiftRightLogical, and otherwise that of its result and of each other.
///
/// SPIR-V does not require this, since the opcode alone says how the bits are read. But naga goes by the types: it
/// makes OpShiftRightLogical of a signed value an arithmetic shift, and refuses bitwise operations of mixed signedness.
bool hasImpliedSignedness(Op op, Type* type, Operands operands);

/// Looks through a change of signedness, as the opcode of a comparison does.
inline Instruction* withoutCast(Instruction* value) {
  const bool isCast = value->is(Op::Bitcast) && value->type()->isInt() && value->operand(0)->type()->isInt();
  return isCast && !value->isDecorated() ? value->operand(0) : value;
}

}  // namespace spvopt

#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Whether the two operands of an instruction in a block may change places.
inline bool isCommutative(const Instruction& instruction) {
  switch (instruction.op()) {
  // In a * b + c * d, the order may decide which product a driver fuses with the sum.
  case Op::FAdd: return !instruction.block()->function()->module().hasInvariantOutputs();
  case Op::IAdd:
  case Op::IMul:
  case Op::FMul:
  case Op::BitwiseAnd:
  case Op::BitwiseOr:
  case Op::BitwiseXor:
  case Op::LogicalAnd:
  case Op::LogicalOr:
  case Op::LogicalEqual:
  case Op::LogicalNotEqual:
  case Op::IEqual:
  case Op::INotEqual:
  case Op::FOrdEqual:
  case Op::FUnordNotEqual: return true;
  default: return false;
  }
}

}  // namespace spvopt

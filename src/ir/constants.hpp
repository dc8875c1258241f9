#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// A value that is known now. A specialization constant is not, and neither is OpUndef.
inline bool isConstant(const Instruction* value) {
  return value->is(Op::Constant, Op::ConstantTrue, Op::ConstantFalse, Op::ConstantComposite, Op::ConstantNull,
                   Op::ConstantCompositeReplicateEXT);
}

inline bool isSpecConstant(const Instruction* value) {
  return value->is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse, Op::SpecConstantComposite,
                   Op::SpecConstantOp, Op::SpecConstantCompositeReplicateEXT);
}

/// The bits of a constant scalar of up to 64 bits, zero-extended from its width. A boolean is 0 or 1.
std::optional<std::uint64_t> constantBits(const Instruction* value);
/// A constant integer, sign-extended from its width whatever its type's signedness.
std::optional<std::int64_t> constantSigned(const Instruction* value);
/// A constant integer as an access chain reads it, that is as signed; nothing if it is negative.
std::optional<std::uint64_t> constantIndex(const Instruction* value);
std::optional<bool> constantBool(const Instruction* value);

// The constants of a module, each added to it if it is not there. The type must not be containsStorageOnly().

/// A boolean, integer or float scalar with the low bits of `bits`.
Instruction* scalarConstant(Module& module, Type* type, std::uint64_t bits);
/// A scalar, or a vector with that scalar in every lane.
Instruction* splatConstant(Module& module, Type* type, std::uint64_t bits);
Instruction* u32Constant(Module& module, std::uint32_t value);
Instruction* boolConstant(Module& module, bool value);
Instruction* compositeConstant(Module& module, Type* type, Operands members);
/// Zero, false or null.
Instruction* nullConstant(Module& module, Type* type);
Instruction* undefValue(Module& module, Type* type);

/// Member `i` of a constant or undefined composite; null for any other value and for an index out of range.
Instruction* constantMember(Module& module, Instruction* composite, std::uint32_t i);

}  // namespace spvopt

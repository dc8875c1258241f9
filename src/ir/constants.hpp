#pragma once

#include "ir/bits.hpp"
#include "ir/instruction.hpp"

namespace spvopt {

/// Whether `value` is known at compile time. Specialization constants and OpUndef are not.
inline bool isConstant(const Instruction* value) {
  return value->is(Op::Constant, Op::ConstantTrue, Op::ConstantFalse, Op::ConstantComposite, Op::ConstantNull,
                   Op::ConstantCompositeReplicateEXT);
}

inline bool isSpecConstant(const Instruction* value) {
  return value->is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse, Op::SpecConstantComposite,
                   Op::SpecConstantOp, Op::SpecConstantCompositeReplicateEXT);
}

/// Returns the bits of a constant scalar of up to 64 bits, zero-extended. A boolean is 0 or 1.
inline std::optional<std::uint64_t> constantBits(const Instruction* value) {
  if (value->is(Op::Constant)) {
    const std::uint32_t width = value->type()->width();
    if (width > 64) return std::nullopt;
    const std::uint64_t high = width > 32 ? value->literal(1) : 0;
    return (high << 32 | value->literal(0)) & onesOf(width);
  }
  if (value->is(Op::ConstantTrue)) return 1;
  if (value->is(Op::ConstantFalse) || (value->is(Op::ConstantNull) && value->type()->isScalar())) return 0;
  return std::nullopt;
}

/// Returns a constant integer, sign-extended whatever the signedness of its type.
std::optional<std::int64_t> constantSigned(const Instruction* value);
/// Returns a constant integer as an access chain reads it, which is as signed. Returns nullopt if it is negative.
inline std::optional<std::uint64_t> constantIndex(const Instruction* value) {
  const std::optional<std::uint64_t> bits = constantBits(value);
  return bits && value->type()->isInt() && *bits < signBitOf(value->type()->width()) ? bits : std::nullopt;
}

std::optional<bool> constantBool(const Instruction* value);

// These return interned constants, and add them to the module if need be. The type must not be containsStorageOnly().

/// Returns the boolean, integer or float that has the low bits of `bits`.
Instruction* scalarConstant(Module& module, Type* type, std::uint64_t bits);
/// Like scalarConstant(), but `type` may also be a vector, which gets the scalar in every lane.
Instruction* splatConstant(Module& module, Type* type, std::uint64_t bits);
Instruction* u32Constant(Module& module, std::uint32_t value);
Instruction* boolConstant(Module& module, bool value);
Instruction* compositeConstant(Module& module, Type* type, Operands members);
Instruction* nullConstant(Module& module, Type* type);
Instruction* undefValue(Module& module, Type* type);

/// Returns member `i` of a constant or undefined composite, or null for any other value or an index out of range.
Instruction* constantMember(Module& module, Instruction* composite, std::uint32_t i);

}  // namespace spvopt

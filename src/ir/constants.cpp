#include "ir/constants.hpp"

#include "ir/bits.hpp"
#include "ir/module.hpp"
#include "ir/types.hpp"

namespace spvopt {

std::optional<std::int64_t> constantSigned(const Instruction* value) {
  const std::optional<std::uint64_t> bits = value->type()->isInt() ? constantBits(value) : std::nullopt;
  if (!bits) return std::nullopt;
  return asSigned(*bits, value->type()->width());
}

std::optional<bool> constantBool(const Instruction* value) {
  const std::optional<std::uint64_t> bits = value->type()->isBool() ? constantBits(value) : std::nullopt;
  if (!bits) return std::nullopt;
  return *bits != 0;
}

Instruction* scalarConstant(Module& module, Type* type, std::uint64_t bits) {
  if (type->isBool()) return module.intern((bits & 1) != 0 ? Op::ConstantTrue : Op::ConstantFalse, type, {});
  // A narrow literal fills its word with the sign where the type is signed, and with zeros otherwise.
  const std::uint32_t width = type->width();
  bits = type->isSigned() ? static_cast<std::uint64_t>(asSigned(bits, width)) : bits & onesOf(width);
  const Literal low(static_cast<std::uint32_t>(bits));
  if (width <= 32) return module.intern(Op::Constant, type, {low});
  return module.intern(Op::Constant, type, {low, Literal(static_cast<std::uint32_t>(bits >> 32))});
}

Instruction* splatConstant(Module& module, Type* type, std::uint64_t bits) {
  Instruction* scalar = scalarConstant(module, type->scalarType(), bits);
  if (!type->isVector()) return scalar;
  return compositeConstant(module, type, std::vector<Operand>(type->laneCount(), scalar));
}

Instruction* u32Constant(Module& module, std::uint32_t value) { return scalarConstant(module, u32Type(module), value); }

Instruction* boolConstant(Module& module, bool value) {
  return scalarConstant(module, boolType(module), value ? 1 : 0);
}

Instruction* compositeConstant(Module& module, Type* type, Operands members) {
  return module.intern(Op::ConstantComposite, type, members);
}

Instruction* nullConstant(Module& module, Type* type) {
  return type->isScalar() ? scalarConstant(module, type, 0) : module.intern(Op::ConstantNull, type, {});
}

Instruction* undefValue(Module& module, Type* type) { return module.intern(Op::Undef, type, {}); }

Instruction* constantMember(Module& module, Instruction* composite, std::uint32_t i) {
  const Type* type = composite->type();
  if (i >= type->memberCount()) return nullptr;
  switch (composite->op()) {
  case Op::ConstantComposite: return composite->operand(i);
  case Op::ConstantCompositeReplicateEXT: return composite->operand(0);
  case Op::ConstantNull: {
    // Not every pointer type has a null constant of its own.
    return type->member(i)->isAnyPointer() ? nullptr : nullConstant(module, type->member(i));
  }
  case Op::Undef: return undefValue(module, type->member(i));
  default: return nullptr;
  }
}

}  // namespace spvopt

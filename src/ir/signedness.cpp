#include "ir/signedness.hpp"

#include "ir/comparison.hpp"

namespace spvopt {
namespace {

bool isSigned(Type* type) { return type->scalarType()->isSigned(); }

bool allAre(bool wantSigned, Operands operands) {
  for (const Instruction* value : ValueRange(operands)) {
    if (isSigned(value->type()) != wantSigned) return false;
  }
  return true;
}

}  // namespace

bool hasImpliedSignedness(Op op, Type* type, Operands operands) {
  if (operands.empty()) return true;
  switch (op) {
  case Op::IAdd:
  case Op::ISub:
  case Op::IMul:
  case Op::Not:
  case Op::BitwiseAnd:
  case Op::BitwiseOr:
  case Op::BitwiseXor: return allAre(isSigned(type), operands);
  case Op::SNegate: return isSigned(type) && allAre(true, operands);
  // The amount of a shift may be of any integer type.
  case Op::ShiftLeftLogical: return allAre(isSigned(type), operands.first(1));
  case Op::ShiftRightLogical: return !isSigned(type) && allAre(false, operands.first(1));
  case Op::ShiftRightArithmetic: return isSigned(type) && allAre(true, operands.first(1));
  case Op::UConvert:
  case Op::ConvertUToF: return allAre(false, operands);
  case Op::SConvert:
  case Op::ConvertSToF: return allAre(true, operands);
  default: break;
  }
  const std::optional<Comparison> comparison = Comparison::of(op);
  if (!comparison || comparison->domain == Comparison::Domain::Float) return true;
  if (comparison->domain == Comparison::Domain::AnyInteger) return allAre(true, operands) || allAre(false, operands);
  return allAre(comparison->domain == Comparison::Domain::Signed, operands);
}

}  // namespace spvopt

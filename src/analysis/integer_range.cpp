#include "analysis/integer_range.hpp"

#include "ir/constants.hpp"

namespace spvopt {
namespace {

IntegerRange join(const IntegerRange& a, const IntegerRange& b) {
  return {a.width, std::min(a.min, b.min), std::max(a.max, b.max), a.knownZeros & b.knownZeros};
}

IntegerRange rangeOfConstant(const Instruction* scalar, std::uint32_t width) {
  const std::optional<std::uint64_t> bits = constantBits(scalar);
  return bits ? IntegerRange::exactly(width, *bits) : IntegerRange::any(width);
}

/// The bounds of a range with the sign bit flipped, which turns the signed order into the unsigned one.
std::pair<std::uint64_t, std::uint64_t> boundsIn(Comparison::Domain domain, const IntegerRange& range) {
  const std::uint64_t sign = domain == Comparison::Domain::Signed ? signBitOf(range.width) : 0;
  if (range.min < sign && range.max >= sign) return {0, ~range.knownZeros | sign};
  return {range.min ^ sign, range.max ^ sign};
}

// A signed operation is known only where it agrees with the unsigned one.
IntegerRange rangeOfBinary(Op op, const IntegerRange& a, const IntegerRange& b) {
  const std::uint32_t width = a.width;
  const bool canDivide = b.min > 0 && (op == Op::UDiv || op == Op::UMod || (a.isNonNegative() && b.isNonNegative()));
  const bool canShift =
      b.min == b.max && b.max < std::min(width, 64U) && (op != Op::ShiftRightArithmetic || a.isNonNegative());
  switch (op) {
  case Op::IAdd: return a + b;
  case Op::ISub: return a - b;
  case Op::IMul: return a * b;
  case Op::BitwiseAnd: return {width, 0, std::min(a.max, b.max), a.knownZeros | b.knownZeros};
  case Op::BitwiseOr:
  case Op::BitwiseXor: return {width, 0, onesOf(width), a.knownZeros & b.knownZeros};
  case Op::UDiv:
  case Op::SDiv: return canDivide ? IntegerRange(width, a.min / b.max, a.max / b.min) : IntegerRange::any(width);
  case Op::ShiftLeftLogical: return {width, 0, onesOf(width), canShift ? ~(~a.knownZeros << b.min) : 0};
  case Op::ShiftRightLogical:
  case Op::ShiftRightArithmetic:
    if (!canShift) return IntegerRange::any(width);
    return {width, a.min >> b.min, a.max >> b.min, ~(~a.knownZeros >> b.min)};
  default: return {width, 0, canDivide ? std::min(a.max, b.max - 1) : onesOf(width)};  // A remainder.
  }
}

// This is a template so that folding, which calls it often, pays for no indirection.
template <class RangeOfOperand>
IntegerRange transfer(const Instruction& value, const RangeOfOperand& rangeOfOperand) {
  const std::uint32_t width = widthOf(&value);
  const IntegerRange any = IntegerRange::any(width);
  if (width > 64) return any;
  const auto of = [&](std::size_t i) { return rangeOfOperand(value.operand(i)); };
  switch (value.op()) {
  case Op::ConstantNull: return IntegerRange::exactly(width, 0);
  case Op::ConstantComposite:
  case Op::ConstantCompositeReplicateEXT: {
    IntegerRange lanes = rangeOfConstant(value.operand(0), width);
    for (const Instruction* lane : value.values(1)) lanes = join(lanes, rangeOfConstant(lane, width));
    return lanes;
  }
  case Op::Select: return join(of(1), of(2));
  case Op::UConvert: {
    const IntegerRange source = of(0);
    return {width, source.max <= any.max ? source.min : 0, source.max, source.knownZeros};
  }
  case Op::IAdd:
  case Op::ISub:
  case Op::IMul: {
    // Nearly anything makes a value without bounds wrap, so the other operand is not worth a look.
    const IntegerRange left = of(0);
    return left.max - left.min == any.max ? any : rangeOfBinary(value.op(), left, of(1));
  }
  case Op::BitwiseAnd:
  case Op::BitwiseOr:
  case Op::BitwiseXor:
  case Op::UDiv:
  case Op::SDiv:
  case Op::UMod:
  case Op::SMod:
  case Op::SRem:
  case Op::ShiftLeftLogical:
  case Op::ShiftRightLogical:
  case Op::ShiftRightArithmetic: return rangeOfBinary(value.op(), of(0), of(1));
  case Op::ExtInst: break;
  default: return any;
  }
  if (value.glslOp() == Glsl::UMin) return {width, 0, std::min(of(2).max, of(3).max)};
  const bool isClamp = value.glslOp() == Glsl::UClamp ||
                       (value.glslOp() == Glsl::SClamp && of(3).isNonNegative() && of(4).isNonNegative());
  return isClamp ? IntegerRange(width, 0, of(4).max) : any;
}

IntegerRange rangeWithin(const Instruction& value, int depth) {
  if (value.is(Op::Constant, Op::ConstantTrue, Op::ConstantFalse)) return rangeOfConstant(&value, widthOf(&value));
  if (!isConstant(&value) && (depth == 0 || value.isDecorated())) return IntegerRange::any(widthOf(&value));
  return transfer(value, [depth](const Instruction* operand) { return rangeWithin(*operand, depth - 1); });
}

}  // namespace

IntegerRange IntegerRange::operator+(const IntegerRange& other) const {
  return other.max <= onesOf(width) - max ? IntegerRange(width, min + other.min, max + other.max) : any(width);
}

IntegerRange IntegerRange::operator-(const IntegerRange& other) const {
  return other.max <= min ? IntegerRange(width, min - other.max, max - other.min) : any(width);
}

IntegerRange IntegerRange::operator*(const IntegerRange& other) const {
  const bool fits = max == 0 || other.max <= onesOf(width) / max;
  return fits ? IntegerRange(width, min * other.min, max * other.max) : any(width);
}

IntegerRange IntegerRange::intersect(const IntegerRange& other) const {
  return {width, std::max(min, other.min), std::min(max, other.max), knownZeros | other.knownZeros};
}

unsigned IntegerRange::outcomesAgainst(const IntegerRange& other, Comparison::Domain domain) const {
  const auto [lowest, highest] = boundsIn(domain, *this);
  const auto [otherLowest, otherHighest] = boundsIn(domain, other);
  const bool mayBeEqual =
      min <= other.max && other.min <= max && (other.min != other.max || (other.min & knownZeros) == 0);
  return (lowest < otherHighest ? Comparison::kLess : 0U) | (mayBeEqual ? Comparison::kEqual : 0U) |
         (highest > otherLowest ? Comparison::kGreater : 0U);
}

IntegerRange IntegerRange::assuming(Comparison comparison, const IntegerRange& other) const {
  const bool isLowerBound = (comparison.outcomes & Comparison::kLess) == 0;
  const bool isUpperBound = (comparison.outcomes & Comparison::kGreater) == 0;
  const std::uint64_t gap = (comparison.outcomes & Comparison::kEqual) == 0 ? 1 : 0;
  const bool isSigned = comparison.domain == Comparison::Domain::Signed;
  if (!isLowerBound && !isUpperBound && other.min == other.max) {
    return {width, min + (min == other.min ? gap : 0), max - (max == other.max ? gap : 0), knownZeros};
  }
  // A signed comparison orders as the unsigned one does where its lesser side is not negative.
  if (isSigned && !(isLowerBound ? other.isNonNegative() : isNonNegative())) return *this;
  const std::uint64_t greatest = onesOf(width) >> (isSigned ? 1 : 0);
  const std::uint64_t limit = isUpperBound ? std::min(other.max, greatest) - gap : greatest;
  return {width, std::max(min, isLowerBound ? other.min + gap : 0), std::min(max, limit), knownZeros};
}

IntegerRange rangeOfResult(const Instruction& value, const std::function<IntegerRange(Instruction*)>& rangeOfOperand) {
  return transfer(value, rangeOfOperand);
}

IntegerRange rangeOf(const Instruction* value) {
  constexpr int kMaxDepth = 3;
  return rangeWithin(*value, kMaxDepth);
}

}  // namespace spvopt

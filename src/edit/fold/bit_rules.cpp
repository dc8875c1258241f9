// And, or and exclusive or, on integers and on booleans alike, and shifts.
#include <algorithm>

#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

/// The amount of a shift, if it is known and within the width.
std::optional<std::uint64_t> shiftAmount(const Instruction* shift) {
  const std::optional<std::uint64_t> amount = splatBits(shift->operand(1));
  return amount && *amount < std::min(widthOf(shift), 64U) ? amount : std::nullopt;
}

/// The opcodes of one of the two boolean algebras.
struct Algebra {
  Op conjunction;
  Op disjunction;
  Op difference;
  Op complement;
};
constexpr Algebra kBits{Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor, Op::Not};
constexpr Algebra kBooleans{Op::LogicalAnd, Op::LogicalOr, Op::LogicalNotEqual, Op::LogicalNot};

Instruction* foldWithMask(const Site& site, const Algebra& algebra, Instruction* x, std::uint64_t mask) {
  const std::uint64_t ones = onesOf(widthOf(x));
  if (site->is(algebra.conjunction)) {
    const std::uint64_t zeros = rangeOf(x).knownZeros;
    if ((mask & ~zeros) == 0) return site.constant(0);
    return ~(mask | zeros) == 0 ? site.forward(x) : nullptr;
  }
  if (mask == 0) return site.forward(x);
  if (site->is(algebra.disjunction)) return ~(mask | rangeOf(x).knownZeros) == 0 ? site.constant(mask) : nullptr;
  return mask == ones ? site.become(algebra.complement, {x}) : nullptr;
}

/// (x & 12) & 6, (x | 1) & 6
Instruction* foldTwoConstants(const Site& site, const Algebra& algebra, Instruction* inner, Instruction* constant) {
  if (!site.sees(inner, site->op(), algebra.disjunction, algebra.difference)) return nullptr;
  const auto [x, innerConstant] = Pair(inner).constantLast();
  if (!isConstant(innerConstant)) return nullptr;
  if (!inner->is(site->op()) && !site->is(algebra.conjunction)) return nullptr;
  Instruction* both = site.folder().evaluate(site->op(), site->type(), {innerConstant, constant}, nullptr);
  if (!both) return nullptr;
  if (inner->is(site->op())) return site.become(site->op(), {x, both});
  return splatBits(both) == 0 ? site.become(site->op(), {x, constant}) : nullptr;
}

/// x & ~x, x & (x & y), x & (x | y), x ^ (x ^ y)
Instruction* foldRepeatedOperand(const Site& site, const Algebra& algebra, Instruction* x, Instruction* other) {
  if (site.sees(other, algebra.complement) && other->operand(0) == x) {
    return site.constant(site->is(algebra.conjunction) ? 0 : ~std::uint64_t{0});
  }
  if (!site.sees(other, algebra.conjunction, algebra.disjunction, algebra.difference)) return nullptr;
  Instruction* y = Pair(other).beside(x);
  if (!y) return nullptr;
  if (site->is(algebra.difference)) return other->is(algebra.difference) ? site.forward(y) : nullptr;
  if (other->is(algebra.difference)) return site->is(algebra.disjunction) ? site.become(site->op(), {x, y}) : nullptr;
  return site.forward(other->is(site->op()) ? other : x);
}

}  // namespace

Instruction* foldBitwise(const Site& site) {
  const Algebra& algebra = site->type()->scalarType()->isBool() ? kBooleans : kBits;
  const auto [x, y] = Pair(site.instruction()).constantLast();
  if (x == y) return site->is(algebra.difference) ? site.constant(0) : site.forward(x);
  if (isConstant(y)) {
    const std::optional<std::uint64_t> mask = splatBits(y);
    if (Instruction* result = mask ? foldWithMask(site, algebra, x, *mask) : nullptr) return result;
    return foldTwoConstants(site, algebra, x, y);
  }
  if (Instruction* result = foldRepeatedOperand(site, algebra, x, y)) return result;
  return foldRepeatedOperand(site, algebra, y, x);
}

Instruction* foldShift(const Site& site) {
  const auto [value, amountValue] = Pair(site.instruction());
  const std::uint32_t width = widthOf(site.instruction());
  const std::optional<std::uint64_t> amount = shiftAmount(site.instruction());
  if (splatBits(value) == 0 || amount == 0) return site.forward(value);
  if (!amount) return nullptr;
  if (site->is(Op::ShiftRightLogical) && rangeOf(value).max >> *amount == 0) return site.constant(0);

  if (!site.sees(value, Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic)) return nullptr;
  const std::optional<std::uint64_t> innerAmount = shiftAmount(value);
  if (!innerAmount) return nullptr;
  Instruction* x = value->operand(0);
  if (value->is(site->op())) {
    const std::uint64_t total = *amount + *innerAmount;
    if (total >= width && !site->is(Op::ShiftRightArithmetic)) return site.constant(0);
    const std::uint64_t bounded = std::min<std::uint64_t>(total, width - 1);
    return site.become(site->op(), {x, splatConstant(site.module(), amountValue->type(), bounded)});
  }
  // There and back again only clears bits.
  if (innerAmount != amount) return nullptr;
  if (site->is(Op::ShiftLeftLogical)) return site.become(Op::BitwiseAnd, {x, site.constant(onesOf(width) << *amount)});
  if (!site->is(Op::ShiftRightLogical) || !value->is(Op::ShiftLeftLogical)) return nullptr;
  return site.become(Op::BitwiseAnd, {x, site.constant(onesOf(width) >> *amount)});
}

}  // namespace spvopt::fold

// Sums, products and quotients of integers. They wrap, so constants may be regrouped freely.
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

constexpr std::uint64_t kMinusOne = ~std::uint64_t{0};

/// scale * base + offset
struct Linear {
  Instruction* base;
  std::uint64_t scale = 1;
  std::uint64_t offset = 0;
};

/// What one instruction does to its only operand that is not a constant.
std::optional<Linear> linearStep(Instruction* value) {
  if (value->is(Op::SNegate, Op::Not)) return Linear{value->operand(0), kMinusOne, value->is(Op::Not) ? kMinusOne : 0};
  if (!value->is(Op::IAdd, Op::ISub, Op::IMul, Op::ShiftLeftLogical)) return std::nullopt;
  const auto [base, constant] = Pair(value).constantLast();
  const std::optional<std::uint64_t> bits = splatBits(constant);
  const bool constantFirst = base != value->operand(0);
  if (!bits) return std::nullopt;
  if (value->is(Op::IAdd)) return Linear{base, 1, *bits};
  if (value->is(Op::IMul)) return Linear{base, *bits};
  if (value->is(Op::ISub)) return constantFirst ? Linear{base, kMinusOne, *bits} : Linear{base, 1, 0 - *bits};
  if (constantFirst || *bits >= 64) return std::nullopt;
  return Linear{base, std::uint64_t{1} << *bits};
}

Linear linearOperand(const Site& site, Instruction* value) {
  return (site.seesThrough(value) ? linearStep(value) : std::nullopt).value_or(Linear{value});
}

/// The cases that need no instruction, or one without a constant.
Instruction* emitTrivial(const Site& site, const Linear& form) {
  const std::uint64_t ones = onesOf(site->type()->scalarType()->width());
  const std::uint64_t scale = form.scale & ones;
  const std::uint64_t offset = form.offset & ones;
  if (scale == 0) return site.constant(offset);
  if (scale == 1 && offset == 0) return site.forward(form.base);
  // -1 - x does not become ~x, which GLSL ES 1.00 lacks.
  return scale == ones && offset == 0 ? site.become(Op::SNegate, {form.base}) : nullptr;
}

Instruction* emit(const Site& site, const Linear& form) {
  if (Instruction* trivial = emitTrivial(site, form)) return trivial;
  const std::uint32_t width = site->type()->scalarType()->width();
  const std::int64_t scale = asSigned(form.scale, width);
  const std::int64_t offset = asSigned(form.offset, width);
  if (offset == 0) return site.become(Op::IMul, {form.base, site.constant(form.scale)});
  if (scale == -1) return site.become(Op::ISub, {site.constant(form.offset), form.base});
  if (scale != 1) return nullptr;
  if (offset < 0) return site.become(Op::ISub, {form.base, site.constant(0 - form.offset)});
  return site.become(Op::IAdd, {form.base, site.constant(form.offset)});
}

/// (x + 1) + 2, (x * 3) * 5, 7 - (x - 1), -(-x)
Instruction* foldWithConstant(const Site& site, const Linear& outer) {
  if (Instruction* trivial = emitTrivial(site, outer)) return trivial;
  const Linear inner = linearOperand(site, outer.base);
  if (inner.base == outer.base) return nullptr;
  return emit(site, {inner.base, outer.scale * inner.scale, outer.scale * inner.offset + outer.offset});
}

/// x - x, (x + 4) - x, x * 3 + x * 5
Instruction* foldLikeTerms(const Site& site, Pair terms) {
  if (site->is(Op::ISub) && terms.left == terms.right) return site.constant(0);
  Linear left = linearOperand(site, terms.left);
  Linear right = linearOperand(site, terms.right);
  if (right.base == terms.left) left = {terms.left};
  if (left.base == terms.right) right = {terms.right};
  if (left.base != right.base || terms.left == terms.right) return nullptr;
  const std::uint64_t sign = site->is(Op::ISub) ? kMinusOne : 1;
  return emit(site, {left.base, left.scale + sign * right.scale, left.offset + sign * right.offset});
}

Instruction* foldSum(const Site& site, Pair terms) {
  for (const auto [a, b] : {terms, terms.swapped()}) {
    if (site.sees(b, Op::SNegate)) return site.become(Op::ISub, {a, b->operand(0)});
    if (site.sees(b, Op::ISub) && b->operand(1) == a) return site.forward(b->operand(0));
  }
  return nullptr;
}

Instruction* foldDifference(const Site& site, Pair terms) {
  const auto [a, b] = terms;
  if (site.sees(b, Op::SNegate)) return site.become(Op::IAdd, {a, b->operand(0)});
  if (site.sees(a, Op::IAdd) && Pair(a).beside(b)) return site.forward(Pair(a).beside(b));
  if (site.sees(b, Op::IAdd) && Pair(b).beside(a)) return site.become(Op::SNegate, {Pair(b).beside(a)});
  if (site.sees(a, Op::ISub) && a->operand(0) == b) return site.become(Op::SNegate, {a->operand(1)});
  if (site.sees(b, Op::ISub) && b->operand(0) == a) return site.forward(b->operand(1));
  return nullptr;
}

Instruction* foldDivision(const Site& site) {
  const auto [dividend, divisor] = Pair(site.instruction());
  const std::uint64_t bits = splatBits(divisor).value_or(0);
  if (bits == 0) return nullptr;
  const bool wantsQuotient = site->is(Op::UDiv, Op::SDiv);
  if (bits == 1) return wantsQuotient ? site.forward(dividend) : site.constant(0);
  const bool positive = site->is(Op::UDiv, Op::UMod) || bits < signBitOf(site->type()->scalarType()->width());
  if (!positive || rangeOf(dividend).max >= bits) return nullptr;
  return wantsQuotient ? site.constant(0) : site.forward(dividend);
}

}  // namespace

Instruction* foldIntegerArithmetic(const Site& site) {
  if (site->is(Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod)) return foldDivision(site);
  if (site->is(Op::SNegate) && site.sees(site->operand(0), Op::ISub)) {
    const Pair terms(site->operand(0));
    return site.become(Op::ISub, {terms.right, terms.left});
  }
  if (const std::optional<Linear> form = linearStep(site.instruction())) return foldWithConstant(site, *form);
  if (!site->is(Op::IAdd, Op::ISub)) return nullptr;
  const Pair terms(site.instruction());
  if (Instruction* result = foldLikeTerms(site, terms)) return result;
  return site->is(Op::IAdd) ? foldSum(site, terms) : foldDifference(site, terms);
}

}  // namespace spvopt::fold

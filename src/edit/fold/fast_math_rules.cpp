// Identities of real numbers that floats lack. They apply under --fast-math, each where every operation that it touches
// has the flags that it needs.
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

using enum FastMathFlags;

bool allows(const Site& site, FastMathFlags flags) {
  return site.folder().fastMath().allows(*site.instruction(), flags);
}

/// Whether a rule that needs `flags` may merge `inner` into the site. The site's flags then apply to the operands of
/// `inner`, so that must have all of them: NotInf on a negation says nothing of the x in -(2 / x).
bool mayMerge(const Site& site, const Instruction* inner, FastMathFlags flags) {
  if (!inner->block() || !allows(site, flags) || !site.seesThrough(inner)) return false;
  const FastMath& fastMath = site.folder().fastMath();
  return fastMath.allows(*inner, fastMath.flagsOf(*site.instruction()).value_or(All));
}

std::optional<Numbers> constantNumbers(Instruction* value) {
  return isConstant(value) ? numbersOf(value) : std::nullopt;
}

/// Whether `value` is a constant with `wanted` in every lane. The two zeros count as equal.
bool equals(Instruction* value, double wanted) {
  const std::optional<Numbers> numbers = constantNumbers(value);
  for (std::uint32_t i = 0; numbers && i < numbers->count; ++i) {
    if (numbers->floatAt(i) != wanted) return false;
  }
  return numbers.has_value();
}

Instruction* zero(const Site& site) {
  const std::optional<Numbers> zeros = zerosOf(site->type());
  return zeros ? makeConstant(site.module(), site->type(), *zeros) : nullptr;
}

Numbers one(const Site& site) {
  const std::uint32_t width = site->type()->scalarType()->width();
  return {width, 1, 1, {encodeFloat(1, width)}};
}

// Sums.

/// offset + base, or offset - base
struct Shifted {
  Instruction* base;
  Numbers offset;
  bool negatesBase = false;
  bool negatesOffset = false;

  Real offsetAt(std::uint32_t i) const { return negatesOffset ? -Real(offset, i) : Real(offset, i); }
};

std::optional<Shifted> asShifted(const Instruction* value) {
  if (value->is(Op::FNegate)) return Shifted{value->operand(0), {value->type()->scalarType()->width(), 1, 1}, true};
  if (!value->is(Op::FAdd, Op::FSub)) return std::nullopt;
  const auto [base, constant] = Pair(value).constantLast();
  const std::optional<Numbers> offset = constantNumbers(constant);
  if (!offset) return std::nullopt;
  const bool baseFirst = base == value->operand(0);
  return Shifted{base, *offset, value->is(Op::FSub) && !baseFirst, value->is(Op::FSub) && baseFirst};
}

/// (x + 1) + 2, 3 - (x - 1), -(x + 1)
Instruction* mergeOffsets(const Site& site) {
  const std::optional<Shifted> outer = asShifted(site.instruction());
  if (!outer || !mayMerge(site, outer->base, Reassociate | NoSignedZeros)) return nullptr;
  const std::optional<Shifted> inner = asShifted(outer->base);
  if (!inner || (site->is(Op::FNegate) && outer->base->is(Op::FNegate))) return nullptr;
  Instruction* offset = site.floatConstant([&](std::uint32_t i) {
    return outer->negatesBase ? outer->offsetAt(i) - inner->offsetAt(i) : outer->offsetAt(i) + inner->offsetAt(i);
  });
  if (!offset) return nullptr;
  if (outer->negatesBase != inner->negatesBase) return site.become(Op::FSub, {offset, inner->base});
  return site.become(Op::FAdd, {inner->base, offset});
}

/// x + 0, 0 - x, x - x
Instruction* foldZeroInSum(const Site& site) {
  const auto [a, b] = Pair(site.instruction());
  if (site->is(Op::FSub) && a == b && allows(site, Finite)) return zero(site);
  if (!allows(site, NoSignedZeros)) return nullptr;
  if (equals(b, 0)) return site.forward(a);
  if (!equals(a, 0)) return nullptr;
  return site->is(Op::FAdd) ? site.forward(b) : site.become(Op::FNegate, {b});
}

/// (a - b) + b, (a + b) - b, a - (a - b), and the same with a negative result
Instruction* cancelTerms(const Site& site) {
  const auto sees = [&](const Instruction* value, Op op) {
    return value->is(op) && mayMerge(site, value, Reassociate | Finite);
  };
  const auto [a, b] = Pair(site.instruction());
  if (site->is(Op::FAdd)) {
    if (sees(a, Op::FSub) && a->operand(1) == b) return site.forward(a->operand(0));
    return sees(b, Op::FSub) && b->operand(1) == a ? site.forward(b->operand(0)) : nullptr;
  }
  if (sees(a, Op::FAdd) && Pair(a).beside(b)) return site.forward(Pair(a).beside(b));
  if (sees(b, Op::FSub) && b->operand(0) == a) return site.forward(b->operand(1));
  if (sees(b, Op::FAdd) && Pair(b).beside(a)) return site.become(Op::FNegate, {Pair(b).beside(a)});
  return sees(a, Op::FSub) && a->operand(0) == b ? site.become(Op::FNegate, {a->operand(1)}) : nullptr;
}

// Products.

/// factor * base, where either may stand for its reciprocal. One of the two may be a scalar that scales a vector.
struct Scaled {
  Instruction* base;
  Numbers factor;
  bool invertsBase = false;
  bool invertsFactor = false;

  Real applyTo(Real value, std::uint32_t i, bool inverted = false) const {
    return invertsFactor != inverted ? value / Real(factor, i) : value * Real(factor, i);
  }
};

std::optional<Scaled> asScaled(const Instruction* value) {
  if (!value->is(Op::FMul, Op::FDiv, Op::VectorTimesScalar)) return std::nullopt;
  const auto [base, constant] = Pair(value).constantLast();
  const std::optional<Numbers> factor = constantNumbers(constant);
  if (!factor) return std::nullopt;
  const bool baseFirst = base == value->operand(0);
  return Scaled{base, *factor, value->is(Op::FDiv) && !baseFirst, value->is(Op::FDiv) && baseFirst};
}

/// Makes the site the product or the quotient of `base` and a constant with the lanes that `laneOf` gives.
template <class LaneOf>
Instruction* becomeScaled(const Site& site, Instruction* base, bool invertsBase, LaneOf laneOf) {
  Instruction* factor = site.floatConstant(laneOf);
  if (!factor) return nullptr;
  if (base->type() != site->type()) return invertsBase ? nullptr : site.become(Op::VectorTimesScalar, {factor, base});
  if (invertsBase) return site.become(Op::FDiv, {factor, base});
  if (!site->is(Op::VectorTimesScalar) || !splatBits(factor)) return site.become(Op::FMul, {base, factor});
  return site.become(Op::VectorTimesScalar, {base, constantMember(site.module(), factor, 0)});
}

/// (x * 2) * 3, 6 / (x * 2), (2 / x) / 4
Instruction* mergeFactors(const Site& site, const Scaled& outer) {
  const std::optional<Scaled> inner = asScaled(outer.base);
  const bool divides = site->is(Op::FDiv) || outer.base->is(Op::FDiv);
  if (!inner || !mayMerge(site, outer.base, divides ? Reassociate | Reciprocal : Reassociate)) return nullptr;
  return becomeScaled(site, inner->base, outer.invertsBase != inner->invertsBase, [&](std::uint32_t i) {
    const Real first(outer.factor, i);
    const Real merged =
        outer.invertsFactor ? inner->applyTo(first.like(1), i) / first : inner->applyTo(first, i, outer.invertsBase);
    const bool underflows = merged.value() == 0 && first.value() != 0 && inner->factor.floatAt(i) != 0;
    return underflows ? merged.like(NAN) : merged;
  });
}

/// x * 2 + x * 3, x - x * 0.25
Instruction* mergeLikeTerms(const Site& site) {
  const auto termOf = [&](Instruction* value) {
    const bool isProduct = value->is(Op::FMul, Op::VectorTimesScalar) && mayMerge(site, value, Reassociate | Finite);
    return (isProduct ? asScaled(value) : std::nullopt).value_or(Scaled{value, one(site)});
  };
  const auto [a, b] = Pair(site.instruction());
  if (a == b || (!a->is(Op::FMul, Op::VectorTimesScalar) && !b->is(Op::FMul, Op::VectorTimesScalar))) return nullptr;
  const Scaled left = termOf(a);
  const Scaled right = termOf(b);
  if (left.base != right.base) return nullptr;
  return becomeScaled(site, left.base, false, [&](std::uint32_t i) {
    const Real first(left.factor, i);
    return site->is(Op::FAdd) ? first + Real(right.factor, i) : first - Real(right.factor, i);
  });
}

/// x / x, (a * b) / b, (a / b) * b
Instruction* cancelFactors(const Site& site) {
  const auto sees = [&](const Instruction* value, Op op) {
    return value->is(op) && mayMerge(site, value, Reassociate | Reciprocal | Finite);
  };
  const auto [a, b] = Pair(site.instruction());
  if (site->is(Op::FDiv)) {
    if (a == b && allows(site, Finite)) return site.constant(one(site)[0]);
    return sees(a, Op::FMul) && Pair(a).beside(b) ? site.forward(Pair(a).beside(b)) : nullptr;
  }
  if (!site->is(Op::FMul)) return nullptr;
  if (sees(a, Op::FDiv) && a->operand(1) == b) return site.forward(a->operand(0));
  return sees(b, Op::FDiv) && b->operand(1) == a ? site.forward(b->operand(0)) : nullptr;
}

/// x / 3, 1 / sqrt(x)
Instruction* foldReciprocal(const Site& site, const Scaled& form) {
  if (form.invertsFactor && allows(site, Reciprocal)) {
    return becomeScaled(site, form.base, false, [&](std::uint32_t i) { return form.applyTo(Real(one(site), 0), i); });
  }
  const Instruction* root = form.base;
  if (!form.invertsBase || root->glslOp() != Glsl::Sqrt || !equals(site->operand(0), 1)) return nullptr;
  if (!mayMerge(site, root, Reassociate | Reciprocal)) return nullptr;
  return site.become(Op::ExtInst, {root->operand(0), Literal(Glsl::InverseSqrt), root->operand(2)});
}

/// x * 0 and 0 / x, for all kinds of products
Instruction* foldZeroFactor(const Site& site) {
  const bool isZero = equals(site->operand(0), 0) || (!site->is(Op::FDiv) && equals(site->operand(1), 0));
  return isZero && allows(site, Finite) ? zero(site) : nullptr;
}

Instruction* foldProduct(const Site& site) {
  if (Instruction* result = foldZeroFactor(site)) return result;
  if (Instruction* result = cancelFactors(site)) return result;
  const std::optional<Scaled> form = asScaled(site.instruction());
  if (!form) return nullptr;
  if (Instruction* result = mergeFactors(site, *form)) return result;
  return foldReciprocal(site, *form);
}

Instruction* foldSum(const Site& site) {
  for (const auto rule : {foldZeroInSum, cancelTerms, mergeOffsets, mergeLikeTerms}) {
    if (Instruction* result = rule(site)) return result;
  }
  return nullptr;
}

/// -(a - b), -(x + 1), -(2 / x)
Instruction* foldNegation(const Site& site) {
  Instruction* x = site->operand(0);
  if (x->is(Op::FSub) && mayMerge(site, x, NoSignedZeros)) return site.become(Op::FSub, {x->operand(1), x->operand(0)});
  const std::optional<Scaled> form = x->is(Op::FDiv) ? asScaled(x) : std::nullopt;
  if (!form || !form->invertsBase || !mayMerge(site, x, Reassociate)) return mergeOffsets(site);
  return becomeScaled(site, form->base, true, [&](std::uint32_t i) { return -Real(form->factor, i); });
}

/// dot(v, vec3(0, 1, 0))
Instruction* foldDot(const Site& site) {
  if (Instruction* result = foldZeroFactor(site)) return result;
  const auto [vector, constant] = Pair(site.instruction()).constantLast();
  const std::optional<Numbers> axis = constantNumbers(constant);
  // An extract cannot carry an FPFastMathMode.
  if (!axis || !allows(site, Finite) || site->hasDecoration(Decoration::FPFastMathMode)) return nullptr;
  std::optional<std::uint32_t> lane;
  for (std::uint32_t i = 0; i < axis->count; ++i) {
    if (axis->floatAt(i) == 0) continue;
    if (lane || axis->floatAt(i) != 1) return nullptr;
    lane = i;
  }
  return lane ? site.become(Op::CompositeExtract, {vector, Literal(*lane)}) : nullptr;
}

/// fma() and mix() with a zero or a one
Instruction* foldCall(const Site& site) {
  if ((site->glslOp() != Glsl::Fma && site->glslOp() != Glsl::FMix) || !allows(site, Finite)) return nullptr;
  const Pair pair(site->operand(2), site->operand(3));
  Instruction* last = site->operand(4);
  if (site->glslOp() == Glsl::FMix) {
    if (equals(last, 0) || pair.left == pair.right) return site.forward(pair.left);
    if (equals(last, 1)) return site.forward(pair.right);
    return equals(pair.left, 0) ? site.become(Op::FMul, {pair.right, last}) : nullptr;
  }
  for (const auto [a, b] : {pair, pair.swapped()}) {
    if (equals(b, 0)) return site.forward(last);
    if (equals(b, 1)) return site.become(Op::FAdd, {a, last});
  }
  return equals(last, 0) ? site.become(Op::FMul, {pair.left, pair.right}) : nullptr;
}

}  // namespace

Instruction* foldFastMath(const Site& site) {
  if (!allows(site, None) || !isNumeric(site->type())) return nullptr;
  switch (site->op()) {
  case Op::FNegate: return foldNegation(site);
  case Op::FAdd:
  case Op::FSub: return foldSum(site);
  case Op::FMul:
  case Op::FDiv:
  case Op::VectorTimesScalar: return foldProduct(site);
  case Op::MatrixTimesScalar:
  case Op::MatrixTimesVector:
  case Op::VectorTimesMatrix:
  case Op::MatrixTimesMatrix:
  case Op::OuterProduct: return foldZeroFactor(site);
  case Op::Dot: return foldDot(site);
  case Op::ExtInst: return foldCall(site);
  default: return nullptr;
  }
}

}  // namespace spvopt::fold

// Identities of GLSL.std.450.
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

struct Ordering {
  Glsl min;
  Glsl max;
  Glsl clamp;
};

constexpr Ordering kOrderings[] = {
    {Glsl::UMin, Glsl::UMax, Glsl::UClamp},
    {Glsl::SMin, Glsl::SMax, Glsl::SClamp},
    {Glsl::FMin, Glsl::FMax, Glsl::FClamp},
    {Glsl::NMin, Glsl::NMax, Glsl::NClamp},
};

Pair argumentsOf(const Instruction* call) { return {call->operand(2), call->operand(3)}; }

bool isCall(const Site& site, const Instruction* value, Glsl glsl) {
  return value->glslOp() == glsl && site.seesThrough(value);
}

/// min(x, x), min(min(x, y), y), and min(max(x, low), high), which is how clamp is defined.
Instruction* foldMinMax(const Site& site, const Ordering& ordering) {
  const Pair arguments = argumentsOf(site.instruction()).constantLast();
  if (arguments.left == arguments.right) return site.forward(arguments.left);
  for (const auto [a, b] : {arguments, arguments.swapped()}) {
    if (isCall(site, a, site->glslOp()) && argumentsOf(a).beside(b)) return site.forward(a);
  }
  const auto [inner, high] = arguments;
  if (site->glslOp() != ordering.min || !isCall(site, inner, ordering.max)) return nullptr;
  const auto [x, low] = argumentsOf(inner).constantLast();
  // An undefined bound may lie on the wrong side of the other, which min and max bear but clamp does not.
  if (!isConstant(low) || !isConstant(high)) return nullptr;
  const std::optional<Numbers> lows = numbersOf(low);
  const std::optional<Numbers> highs = numbersOf(high);
  if (!lows || !highs || x->type() != site->type() || low->type() != site->type()) return nullptr;
  for (std::uint32_t i = 0; i < lows->count; ++i) {
    const bool ordered = ordering.min == Glsl::UMin   ? (*lows)[i] <= (*highs)[i]
                         : ordering.min == Glsl::SMin ? lows->signedAt(i) <= highs->signedAt(i)
                                                      : lows->floatAt(i) <= highs->floatAt(i);
    if (!ordered) return nullptr;
  }
  return site.become(Op::ExtInst, {site->operand(0), Literal(ordering.clamp), x, low, high});
}

bool roundsToInteger(Glsl glsl) {
  return glsl == Glsl::Floor || glsl == Glsl::Ceil || glsl == Glsl::Trunc || glsl == Glsl::Round ||
         glsl == Glsl::RoundEven;
}

}  // namespace

Instruction* foldGlsl(const Site& site) {
  const Glsl glsl = site->glslOp();
  if (glsl == Glsl::None || (!site->type()->scalarType()->isInt() && !site.folder().mayRewriteFloats())) return nullptr;
  Instruction* x = site->operand(2);
  for (const Ordering& ordering : kOrderings) {
    if (glsl == ordering.min || glsl == ordering.max) return foldMinMax(site, ordering);
    if (glsl == ordering.clamp && isCall(site, x, glsl) && x->operand(3) == site->operand(3) &&
        x->operand(4) == site->operand(4)) {
      return site.forward(x);
    }
  }
  if (roundsToInteger(glsl)) {
    const bool whole = roundsToInteger(x->glslOp()) || x->is(Op::ConvertSToF, Op::ConvertUToF);
    return whole ? site.forward(x) : nullptr;
  }
  if (glsl != Glsl::FAbs && glsl != Glsl::SAbs) return nullptr;
  if (isCall(site, x, glsl)) return site.forward(x);
  if (!site.sees(x, glsl == Glsl::FAbs ? Op::FNegate : Op::SNegate)) return nullptr;
  return site.become(Op::ExtInst, {site->operand(0), Literal(glsl), x->operand(0)});
}

}  // namespace spvopt::fold

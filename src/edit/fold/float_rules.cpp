// Float identities that hold bit for bit. x + 0 and x * 0 are not among them: think of -0 and of infinity.
#include "edit/fold/lanes.hpp"
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

bool isExactly(Instruction* value, double wanted) {
  const std::optional<std::uint64_t> bits = splatBits(value);
  return bits && *bits == encodeFloat(wanted, value->type()->scalarType()->width());
}

/// The negative of `value`, if it takes no instruction.
Instruction* freeNegative(const Site& site, Instruction* value) {
  if (isConstant(value)) return site.folder().evaluate(Op::FNegate, value->type(), {value}, nullptr);
  return site.sees(value, Op::FNegate) ? value->operand(0) : nullptr;
}

Instruction* foldNegation(const Site& site) {
  Instruction* x = site->operand(0);
  if (site.sees(x, Op::FNegate)) return site.forward(x->operand(0));
  if (!site.sees(x, Op::FMul, Op::VectorTimesScalar)) return nullptr;
  const auto [a, b] = Pair(x);
  if (Instruction* minusB = freeNegative(site, b)) return site.become(x->op(), {a, minusB});
  if (Instruction* minusA = freeNegative(site, a)) return site.become(x->op(), {minusA, b});
  return nullptr;
}

Instruction* foldSum(const Site& site) {
  const Pair terms(site.instruction());
  for (const auto [a, b] : {terms, terms.swapped()}) {
    if (isExactly(b, -0.0)) return site.forward(a);
    if (site.sees(b, Op::FNegate)) return site.become(Op::FSub, {a, b->operand(0)});
  }
  return nullptr;
}

Instruction* foldDifference(const Site& site) {
  const auto [a, b] = Pair(site.instruction());
  if (isExactly(b, 0.0)) return site.forward(a);
  if (isExactly(a, -0.0)) return site.become(Op::FNegate, {b});
  if (site.sees(b, Op::FNegate)) return site.become(Op::FAdd, {a, b->operand(0)});
  Instruction* minusB = site.sees(a, Op::FNegate) ? freeNegative(site, b) : nullptr;
  return minusB ? site.become(Op::FSub, {minusB, a->operand(0)}) : nullptr;
}

/// Each lane keeps its one multiplication, so this is the same on any device and in any float mode.
Instruction* foldProductWithSplat(const Site& site) {
  if (!site->is(Op::FMul)) return nullptr;
  const auto [a, b] = Pair(site.instruction()).constantLast();
  if (Instruction* scalar = splatSource(site, b)) return site.become(Op::VectorTimesScalar, {a, scalar});
  if (Instruction* scalar = splatSource(site, a)) return site.become(Op::VectorTimesScalar, {b, scalar});
  return nullptr;
}

/// Only a power of two has an exact reciprocal.
Instruction* foldDivisionByPowerOfTwo(const Site& site) {
  const auto [a, b] = Pair(site.instruction());
  const std::optional<Numbers> divisors = isConstant(b) ? numbersOf(b) : std::nullopt;
  if (!divisors) return nullptr;
  Instruction* reciprocal = site.floatConstant([&](std::uint32_t i) {
    const Real divisor(*divisors, i);
    int exponent = 0;
    return divisor.like(std::fabs(std::frexp(divisor.value(), &exponent)) == 0.5 ? 1 / divisor.value() : NAN);
  });
  return reciprocal ? site.become(Op::FMul, {a, reciprocal}) : nullptr;
}

/// Products and quotients.
Instruction* foldScaling(const Site& site) {
  const auto [a, b] = site->is(Op::FMul) ? Pair(site.instruction()).constantLast() : Pair(site.instruction());
  if (isExactly(b, 1.0)) return site.forward(a);
  if (isExactly(b, -1.0)) return site.become(Op::FNegate, {a});
  if (site.sees(a, Op::FNegate) || site.sees(b, Op::FNegate)) {
    Instruction* minusA = freeNegative(site, a);
    Instruction* minusB = minusA ? freeNegative(site, b) : nullptr;
    if (minusB) return site.become(site->op(), {minusA, minusB});
  }
  if (site->is(Op::VectorTimesScalar) && isExactly(a, 1.0)) {
    return site.become(Op::CompositeConstruct, std::vector<Operand>(site->type()->laneCount(), b));
  }
  if (Instruction* scalar = site->is(Op::VectorTimesScalar) && splatBits(b) ? splatSource(site, a) : nullptr) {
    return site.become(Op::VectorTimesScalar, {site.constant(splatBits(b).value_or(0)), scalar});
  }
  return site->is(Op::FDiv) ? foldDivisionByPowerOfTwo(site) : foldProductWithSplat(site);
}

/// v * transpose(m) does not become m * v: a driver may add the products of the two in different orders.
Instruction* foldMatrix(const Site& site) {
  Instruction* matrix = site->operand(0);
  if (site->is(Op::MatrixTimesScalar)) return isExactly(site->operand(1), 1.0) ? site.forward(matrix) : nullptr;
  return site.sees(matrix, Op::Transpose) ? site.forward(matrix->operand(0)) : nullptr;
}

}  // namespace

Instruction* foldFloatArithmetic(const Site& site) {
  if (site->hasDecoration(Decoration::NoContraction) || !isNumeric(site->type())) return nullptr;
  if (!site.folder().mayRewriteFloats()) return foldProductWithSplat(site);
  switch (site->op()) {
  case Op::FNegate: return foldNegation(site);
  case Op::FAdd: return foldSum(site);
  case Op::FSub: return foldDifference(site);
  case Op::FMul:
  case Op::FDiv:
  case Op::VectorTimesScalar: return foldScaling(site);
  default: return foldMatrix(site);
  }
}

}  // namespace spvopt::fold

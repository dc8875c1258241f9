#include <algorithm>
#include <numbers>

#include "edit/fold/evaluate.hpp"
#include "edit/fold/real.hpp"

namespace spvopt::fold {
namespace {

constexpr double kUnknown = NAN;

double unary(Glsl glsl, double x) {
  switch (glsl) {
  case Glsl::Round:  // It may take halves either way.
  case Glsl::RoundEven: return std::nearbyint(x);
  case Glsl::Trunc: return std::trunc(x);
  case Glsl::Floor: return std::floor(x);
  case Glsl::Ceil: return std::ceil(x);
  case Glsl::Fract: return x - std::floor(x);
  case Glsl::FAbs: return std::fabs(x);
  case Glsl::FSign: return x == 0 ? x : std::copysign(1.0, x);
  case Glsl::Radians: return x * (std::numbers::pi / 180);
  case Glsl::Degrees: return x * (180 / std::numbers::pi);
  case Glsl::Sin: return std::sin(x);
  case Glsl::Cos: return std::cos(x);
  case Glsl::Tan: return std::tan(x);
  case Glsl::Asin: return std::asin(x);
  case Glsl::Acos: return std::acos(x);
  case Glsl::Atan: return std::atan(x);
  case Glsl::Sinh: return std::sinh(x);
  case Glsl::Cosh: return std::cosh(x);
  case Glsl::Tanh: return std::tanh(x);
  case Glsl::Asinh: return std::asinh(x);
  case Glsl::Acosh: return std::acosh(x);
  case Glsl::Atanh: return std::atanh(x);
  case Glsl::Exp: return std::exp(x);
  case Glsl::Exp2: return std::exp2(x);
  case Glsl::Log: return std::log(x);
  case Glsl::Log2: return std::log2(x);
  case Glsl::Sqrt: return std::sqrt(x);
  case Glsl::InverseSqrt: return x > 0 ? 1 / std::sqrt(x) : kUnknown;
  default: return kUnknown;
  }
}

double smoothStep(Real low, Real high, Real x) {
  const Real ratio = (x - low) / (high - low);
  if (low.value() >= high.value() || !ratio.isKnown()) return kUnknown;
  const Real t = x.like(std::clamp(ratio.value(), 0.0, 1.0));
  return (t * t * (x.like(3) - x.like(2) * t)).value();
}

double glslLane(Glsl glsl, Real a, Real b, Real c) {
  const double x = a.value();
  const double y = b.value();
  const double z = c.value();
  switch (glsl) {
  case Glsl::FMin:
  case Glsl::NMin: return std::min(x, y);
  case Glsl::FMax:
  case Glsl::NMax: return std::max(x, y);
  case Glsl::FClamp:
  case Glsl::NClamp: return y <= z ? std::clamp(x, y, z) : kUnknown;
  case Glsl::FMix: return (a * (a.like(1) - c) + b * c).value();
  case Glsl::Step: return y < x ? 0 : 1;
  case Glsl::SmoothStep: return smoothStep(a, b, c);
  case Glsl::Fma: return std::fma(x, y, z);
  case Glsl::Atan2: return x == 0 && y <= 0 ? kUnknown : std::atan2(x, y);
  case Glsl::Pow: return x > 0 || (x == 0 && y > 0) ? std::pow(x, y) : kUnknown;
  default: return unary(glsl, x);
  }
}

Real lane(const Operation& operation, std::uint32_t i) {
  const Real a(operation.arguments[0], i);
  if (operation.glsl == Glsl::Ldexp) {
    constexpr std::int64_t kMaxSafeExponent = 14;  // Of the narrowest format.
    const std::int64_t exponent = operation.arguments[1].signedAt(i);
    const bool safe = exponent >= -kMaxSafeExponent && exponent <= kMaxSafeExponent;
    return a.like(safe ? std::ldexp(a.value(), static_cast<int>(exponent)) : kUnknown);
  }
  const Real b(operation.arguments[1], i);
  const Real c(operation.arguments[2], i);
  if (!a.isKnown() || !b.isKnown() || !c.isKnown()) return a.like(kUnknown);
  switch (operation.op) {
  case Op::FNegate: return a.like(-a.value());
  case Op::FAdd: return a + b;
  case Op::FSub: return a - b;
  case Op::FMul:
  case Op::VectorTimesScalar:
  case Op::MatrixTimesScalar: return a * b;
  case Op::FDiv: return a / b;
  // Vulkan defines the precision of these two by the formula, which can be a whole divisor away from fmod().
  case Op::FRem: return a - b * a.like(std::trunc((a / b).value()));
  case Op::FMod: return a - b * a.like(std::floor((a / b).value()));
  default: return a.like(glslLane(operation.glsl, a, b, c));
  }
}

}  // namespace

std::optional<Numbers> evaluateFloat(const Operation& operation) {
  return operation.eachLane([&](std::uint32_t i) { return lane(operation, i).bits(); });
}

}  // namespace spvopt::fold

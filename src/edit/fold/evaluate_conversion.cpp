#include <algorithm>

#include "edit/fold/evaluate.hpp"
#include "edit/fold/real.hpp"

namespace spvopt::fold {
namespace {

using Bits = std::optional<std::uint64_t>;

template <class Integer>
Bits toFloat(Integer value, std::uint32_t width) {
  // A 64-bit integer would be rounded twice on its way through a double.
  return Real(width == 32 ? static_cast<float>(value) : static_cast<double>(value), width).bits();
}

Bits toInteger(double value, std::uint32_t width, bool isSigned) {
  const double whole = std::trunc(value);
  const double limit = std::ldexp(1, static_cast<int>(isSigned ? width - 1 : width));
  if (!(whole >= (isSigned ? -limit : 0) && whole < limit)) return std::nullopt;
  return isSigned ? static_cast<std::int64_t>(whole) : static_cast<std::uint64_t>(whole);
}

enum class Field { Half, Unorm, Snorm };

double scaleOf(Field field, std::uint32_t width) {
  return static_cast<double>(onesOf(field == Field::Snorm ? width - 1 : width));
}

Bits pack(const Numbers& lanes, Field field, std::uint32_t width) {
  std::uint64_t packed = 0;
  for (std::uint32_t i = 0; i < 32 / width; ++i) {
    const Real x(lanes, i);
    const double clamped = std::clamp(x.value(), field == Field::Snorm ? -1.0 : 0.0, 1.0);
    const Bits bits = field == Field::Half
                          ? Real(x.value(), width).bits()
                          : toInteger(std::nearbyint(x.like(clamped * scaleOf(field, width)).value()), 32, true);
    if (!bits) return std::nullopt;
    packed |= (*bits & onesOf(width)) << i * width;
  }
  return packed;
}

Bits unpack(std::uint64_t packed, std::uint32_t lane, Field field, std::uint32_t width) {
  const std::uint64_t bits = packed >> lane * width % 32 & onesOf(width);
  if (field == Field::Half) return Real(Real(decodeFloat(bits, width), width).value(), 32).bits();
  const double whole = field == Field::Snorm ? static_cast<double>(asSigned(bits, width)) : static_cast<double>(bits);
  return Real(std::max(whole / scaleOf(field, width), -1.0), 32).bits();
}

Bits glslLane(Glsl glsl, const Numbers& x, std::uint32_t i) {
  switch (glsl) {
  case Glsl::PackHalf2x16: return pack(x, Field::Half, 16);
  case Glsl::PackUnorm2x16: return pack(x, Field::Unorm, 16);
  case Glsl::PackSnorm2x16: return pack(x, Field::Snorm, 16);
  case Glsl::PackUnorm4x8: return pack(x, Field::Unorm, 8);
  case Glsl::PackSnorm4x8: return pack(x, Field::Snorm, 8);
  case Glsl::PackDouble2x32: return Real(decodeFloat(x[1] << 32 | x[0], 64), 64).bits();
  case Glsl::UnpackHalf2x16: return unpack(x[0], i, Field::Half, 16);
  case Glsl::UnpackUnorm2x16: return unpack(x[0], i, Field::Unorm, 16);
  case Glsl::UnpackSnorm2x16: return unpack(x[0], i, Field::Snorm, 16);
  case Glsl::UnpackUnorm4x8: return unpack(x[0], i, Field::Unorm, 8);
  case Glsl::UnpackSnorm4x8: return unpack(x[0], i, Field::Snorm, 8);
  case Glsl::UnpackDouble2x32: return i == 0 ? x[0] : x[0] >> 32;
  default: return std::nullopt;
  }
}

Bits lane(const Operation& operation, std::uint32_t i) {
  const Numbers& x = operation.arguments[0];
  const std::uint32_t width = operation.shape.width;
  switch (operation.op) {
  case Op::ConvertUToF: return toFloat(x[i], width);
  case Op::ConvertSToF: return toFloat(x.signedAt(i), width);
  case Op::ConvertFToU: return toInteger(x.floatAt(i), width, false);
  case Op::ConvertFToS: return toInteger(x.floatAt(i), width, true);
  case Op::FConvert: return Real(Real(x, i).value(), width).bits();
  case Op::QuantizeToF16: return Real(Real(x.floatAt(i), 16).value(), width).bits();
  default: return glslLane(operation.glsl, x, i);
  }
}

}  // namespace

std::optional<Numbers> evaluateConversion(const Operation& operation) {
  return operation.eachLane([&](std::uint32_t i) { return lane(operation, i); });
}

}  // namespace spvopt::fold

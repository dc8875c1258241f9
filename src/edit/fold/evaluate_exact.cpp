#include <algorithm>
#include <bit>
#include <cmath>

#include "edit/fold/evaluate.hpp"
#include "ir/comparison.hpp"

namespace spvopt::fold {
namespace {

using Bits = std::optional<std::uint64_t>;

constexpr std::uint64_t kMinusOne = ~std::uint64_t{0};

Bits divideSigned(Op op, std::int64_t a, std::int64_t b, std::uint32_t width) {
  if (b == 0 || (b == -1 && a == asSigned(signBitOf(width), width))) return std::nullopt;
  if (op == Op::SDiv) return a / b;
  const std::int64_t remainder = a % b;
  return op == Op::SMod && remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

std::uint64_t reverse(std::uint64_t bits, std::uint32_t width) {
  std::uint64_t reversed = 0;
  for (std::uint32_t i = 0; i < width; ++i) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

Bits bitField(const Operation& operation, std::uint32_t lane) {
  const bool inserts = operation.op == Op::BitFieldInsert;
  const std::uint64_t base = operation.arguments[0][lane];
  const std::uint64_t offset = operation.arguments[inserts ? 2 : 1][0];
  const std::uint64_t count = operation.arguments[inserts ? 3 : 2][0];
  if (offset > operation.shape.width || count > operation.shape.width - offset) return std::nullopt;
  if (count == 0) return inserts ? base : 0;
  const auto width = static_cast<std::uint32_t>(count);
  if (inserts) return (base & ~(onesOf(width) << offset)) | (operation.arguments[1][lane] & onesOf(width)) << offset;
  return operation.op == Op::BitFieldSExtract ? asSigned(base >> offset, width) : base >> offset & onesOf(width);
}

template <class Integer>
Bits clampIfOrdered(Integer x, Integer low, Integer high) {
  return low <= high ? Bits(std::clamp(x, low, high)) : std::nullopt;
}

Bits glslLane(const Operation& operation, std::uint32_t i) {
  const auto& [x, y, z, unused] = operation.arguments;
  const std::int64_t signedX = x.signedAt(i);
  switch (operation.glsl) {
  case Glsl::SAbs: return signedX < 0 ? 0 - x[i] : x[i];
  case Glsl::SSign: return std::clamp<std::int64_t>(signedX, -1, 1);
  case Glsl::UMin: return std::min(x[i], y[i]);
  case Glsl::UMax: return std::max(x[i], y[i]);
  case Glsl::SMin: return std::min(signedX, y.signedAt(i));
  case Glsl::SMax: return std::max(signedX, y.signedAt(i));
  case Glsl::UClamp: return clampIfOrdered(x[i], y[i], z[i]);
  case Glsl::SClamp: return clampIfOrdered(signedX, y.signedAt(i), z.signedAt(i));
  case Glsl::FindILsb: return x[i] == 0 ? kMinusOne : std::countr_zero(x[i]);
  case Glsl::FindUMsb: return 63 - std::countl_zero(x[i]);
  case Glsl::FindSMsb: return 63 - std::countl_zero(static_cast<std::uint64_t>(signedX < 0 ? ~signedX : signedX));
  default: return std::nullopt;
  }
}

Bits compare(Comparison comparison, const Numbers& x, const Numbers& y, std::uint32_t i) {
  if (comparison.domain == Comparison::Domain::Signed) return comparison.holdsFor(x.signedAt(i), y.signedAt(i));
  if (comparison.domain != Comparison::Domain::Float) return comparison.holdsFor(x[i], y[i]);
  if (isSubnormal(x[i], x.width) || isSubnormal(y[i], y.width)) return std::nullopt;
  return comparison.holdsFor(x.floatAt(i), y.floatAt(i));
}

/// Lower lanes hold the lower bits, whichever side has the wider ones.
Bits bitcastLane(const Numbers& source, const Numbers& shape, std::uint32_t lane) {
  if (source.width * source.count != shape.width * shape.count) return std::nullopt;
  std::uint64_t bits = 0;
  for (std::uint32_t bit = 0; bit < shape.width; bit += source.width) {
    const std::uint32_t position = lane * shape.width + bit;
    bits |= source[position / source.width] >> position % source.width << bit;
  }
  return bits;
}

Bits coreLane(const Operation& operation, std::uint32_t i) {
  const auto& [x, y, z, unused] = operation.arguments;
  const std::uint64_t a = x[i];
  const std::uint64_t b = y[i];
  const std::uint32_t width = operation.shape.width;
  switch (operation.op) {
  case Op::IAdd: return a + b;
  case Op::ISub: return a - b;
  case Op::IMul: return a * b;
  case Op::SNegate: return 0 - a;
  case Op::UDiv: return b == 0 ? Bits() : a / b;
  case Op::UMod: return b == 0 ? Bits() : a % b;
  case Op::SDiv:
  case Op::SRem:
  case Op::SMod: return divideSigned(operation.op, x.signedAt(i), y.signedAt(i), x.width);
  case Op::ShiftLeftLogical: return b >= width ? Bits() : a << b;
  case Op::ShiftRightLogical: return b >= width ? Bits() : a >> b;
  case Op::ShiftRightArithmetic: return b >= width ? Bits() : Bits(x.signedAt(i) >> b);
  case Op::BitwiseAnd:
  case Op::LogicalAnd: return a & b;
  case Op::BitwiseOr:
  case Op::LogicalOr: return a | b;
  case Op::BitwiseXor:
  case Op::LogicalNotEqual: return a ^ b;
  case Op::LogicalEqual: return a == b;
  case Op::Not:
  case Op::LogicalNot: return ~a;
  case Op::Any: return std::count(x.bits.begin(), x.bits.end(), 1) > 0;
  case Op::All: return std::count(x.bits.begin(), x.bits.end(), 1) == x.count;
  case Op::Select: return a != 0 ? b : z[i];
  case Op::BitCount: return std::popcount(a);
  case Op::BitReverse: return reverse(a, width);
  case Op::BitFieldInsert:
  case Op::BitFieldSExtract:
  case Op::BitFieldUExtract: return bitField(operation, i);
  case Op::UConvert: return a;
  case Op::SConvert: return x.signedAt(i);
  case Op::Bitcast: return bitcastLane(x, operation.shape, i);
  case Op::IsNan: return std::isnan(x.floatAt(i));
  case Op::IsInf: return std::isinf(x.floatAt(i));
  case Op::ExtInst: return glslLane(operation, i);
  default: break;
  }
  const std::optional<Comparison> comparison = Comparison::of(operation.op);
  return comparison ? compare(*comparison, x, y, i) : std::nullopt;
}

}  // namespace

std::optional<Numbers> evaluateExact(const Operation& operation) {
  return operation.eachLane([&](std::uint32_t i) { return coreLane(operation, i); });
}

}  // namespace spvopt::fold

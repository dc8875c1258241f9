#include "edit/fold/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

constexpr int kHalfFractionBits = 10;
constexpr int kHalfMinExponent = -14;
constexpr std::uint64_t kHalfInfinity = 0x7C00;
constexpr std::uint64_t kHalfNan = 0x7E00;

double decodeHalfMagnitude(std::uint64_t bits) {
  if (bits >= kHalfInfinity) return bits == kHalfInfinity ? HUGE_VAL : NAN;
  // Subnormals and the first binade share one scale, and the exponent field's low bit is the hidden one.
  const int binade = std::max(static_cast<int>(bits >> kHalfFractionBits) - 1, 0);
  const auto significand = static_cast<double>(bits - (static_cast<std::uint64_t>(binade) << kHalfFractionBits));
  return std::ldexp(significand, binade + kHalfMinExponent - kHalfFractionBits);
}

std::uint64_t encodeHalfMagnitude(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? kHalfNan : kHalfInfinity;
  const int exponent = std::max(std::ilogb(value), kHalfMinExponent);
  const auto significand = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(value, kHalfFractionBits - exponent)));
  const auto binade = static_cast<std::uint64_t>(exponent - kHalfMinExponent);
  return std::min((binade << kHalfFractionBits) + significand, kHalfInfinity);
}

Type* columnOf(Type* type) { return type->isMatrix() ? type->member() : type; }
Type* scalarOf(Type* type) { return columnOf(type)->scalarType(); }

/// Member `i` of a constant; a value without members, such as OpConstantNull, stands for each of them.
Instruction* memberOrSelf(Instruction* value, std::uint32_t i) {
  if (value->is(Op::ConstantComposite)) return value->operand(i);
  return value->is(Op::ConstantCompositeReplicateEXT) ? value->operand(0) : value;
}

std::optional<std::uint64_t> bitsOrZero(Instruction* value) {
  return value->is(Op::ConstantNull, Op::Undef) ? 0 : constantBits(value);
}

}  // namespace

double decodeFloat(std::uint64_t bits, std::uint32_t width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const double magnitude = decodeHalfMagnitude(bits & onesOf(15));
  return (bits & signBitOf(16)) != 0 ? -magnitude : magnitude;
}

std::uint64_t encodeFloat(double value, std::uint32_t width) {
  if (width == 64) return std::bit_cast<std::uint64_t>(value);
  if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return encodeHalfMagnitude(std::fabs(value)) | (std::signbit(value) ? signBitOf(16) : 0);
}

bool isSubnormal(std::uint64_t bits, std::uint32_t width) {
  const std::uint64_t magnitude = bits & onesOf(width - 1);
  return magnitude != 0 && magnitude <= onesOf(width == 64 ? 52 : width == 32 ? 23 : kHalfFractionBits);
}

std::optional<Numbers> zerosOf(Type* type) {
  if (!isNumeric(type)) return std::nullopt;
  const Type* scalar = scalarOf(type);
  return Numbers{scalar->isBool() ? 1 : scalar->width(), type->scalarCount(), columnOf(type)->laneCount()};
}

std::optional<Numbers> numbersOf(Instruction* value) {
  if (!isConstant(value) && !value->is(Op::Undef)) return std::nullopt;
  std::optional<Numbers> numbers = zerosOf(value->type());
  for (std::uint32_t i = 0; numbers && i < numbers->count; ++i) {
    Instruction* column = value->type()->isMatrix() ? memberOrSelf(value, i / numbers->rows) : value;
    const std::optional<std::uint64_t> bits = bitsOrZero(memberOrSelf(column, i % numbers->rows));
    if (!bits) return std::nullopt;
    numbers->bits[i] = *bits;
  }
  return numbers;
}

Instruction* makeConstant(Module& module, Type* type, const Numbers& numbers) {
  if (type->isScalar()) return scalarConstant(module, type, numbers[0]);
  Type* columnType = columnOf(type);
  std::vector<Operand> columns;
  for (std::uint32_t first = 0; first < numbers.count; first += numbers.rows) {
    std::vector<Operand> lanes(numbers.rows);
    for (std::uint32_t i = 0; i < numbers.rows; ++i)
      lanes[i] = scalarConstant(module, columnType->member(), numbers[first + i]);
    columns.emplace_back(compositeConstant(module, columnType, lanes));
  }
  return type->isMatrix() ? compositeConstant(module, type, columns) : columns[0].value();
}

std::optional<std::uint64_t> commonLaneBits(Instruction* value) {
  if (!isNumeric(value->type())) return std::nullopt;
  const std::optional<std::uint64_t> first = bitsOrZero(memberOrSelf(value, 0));
  for (std::uint32_t i = 1; i < value->type()->laneCount(); ++i) {
    if (bitsOrZero(memberOrSelf(value, i)) != first) return std::nullopt;
  }
  return first;
}

}  // namespace spvopt::fold

#include "spv-run/data/scalar.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "ir/bits.hpp"

namespace spvrun {
namespace {

static_assert(std::endian::native == std::endian::little, "buffers are read and written as little-endian bytes");

using spvopt::asSigned;
using spvopt::onesOf;

double halfToNumber(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint64_t halfFromNumber(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::fabs(value);
  if (std::isnan(value)) return 0x7e00;
  if (magnitude >= 65520) return sign | 0x7c00;
  const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
  // The significand's leading one, and any carry from rounding, add to the exponent field.
  const auto significand = static_cast<uint64_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  return sign | ((static_cast<uint64_t>(exponent + 14) << 10) + significand);
}

template <class Number, class... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<uint64_t> parseInteger(ScalarType type, std::string_view text) {
  const bool isHex = text.starts_with("0x");
  if (type.kind == ScalarKind::Signed && !isHex) {
    const auto value = parseWhole<int64_t>(text);
    if (!value || asSigned(static_cast<uint64_t>(*value), type.bits) != *value) return std::nullopt;
    return static_cast<uint64_t>(*value) & onesOf(type.bits);
  }
  const auto value = isHex ? parseWhole<uint64_t>(text.substr(2), 16) : parseWhole<uint64_t>(text);
  return value && *value <= onesOf(type.bits) ? value : std::nullopt;
}

template <class Float>
std::string shortest(Float value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

std::optional<ScalarType> parseScalarType(std::string_view text) {
  for (const ScalarKind kind : {ScalarKind::Unsigned, ScalarKind::Signed, ScalarKind::Float}) {
    for (const uint8_t bits : {8, 16, 32, 64}) {
      const ScalarType type{kind, bits};
      if (text == scalarTypeName(type) && text != "f8") return type;
    }
  }
  return std::nullopt;
}

std::string scalarTypeName(ScalarType type) {
  static constexpr std::array kPrefixes{"u", "i", "f", "unorm", "snorm", "address"};
  return kPrefixes.at(static_cast<size_t>(type.kind)) + std::to_string(type.bits);
}

uint64_t loadBits(const uint8_t* from, ScalarType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, type.size());
  return bits;
}

void storeBits(uint8_t* to, ScalarType type, uint64_t bits) { std::memcpy(to, &bits, type.size()); }

double toNumber(ScalarType type, uint64_t bits) {
  switch (type.kind) {
  case ScalarKind::Signed:
  case ScalarKind::Snorm: return static_cast<double>(asSigned(bits, type.bits));
  case ScalarKind::Float:
    if (type.bits == 16) return halfToNumber(bits);
    return type.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
  default: return static_cast<double>(bits);
  }
}

uint64_t fromNumber(ScalarType type, double value) {
  if (!type.isFloat()) return static_cast<uint64_t>(static_cast<int64_t>(value)) & onesOf(type.bits);
  if (type.bits == 16) return halfFromNumber(value);
  return type.bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value)) : std::bit_cast<uint64_t>(value);
}

std::optional<uint64_t> parseScalar(ScalarType type, std::string_view text) {
  if (!type.isFloat()) return parseInteger(type, text);
  const auto value = parseWhole<double>(text);
  if (!value) return std::nullopt;
  const uint64_t bits = fromNumber(type, *value);
  if (std::isinf(toNumber(type, bits)) && !std::isinf(*value)) return std::nullopt;
  return bits;
}

std::string formatScalar(ScalarType type, uint64_t bits) {
  if (type.isFloat()) {
    const double value = toNumber(type, bits);
    return type.bits == 64 ? shortest(value) : shortest(static_cast<float>(value));
  }
  const bool isSigned = type.kind == ScalarKind::Signed || type.kind == ScalarKind::Snorm;
  return isSigned ? std::to_string(asSigned(bits, type.bits)) : std::to_string(bits);
}

}  // namespace spvrun

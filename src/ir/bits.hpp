#pragma once

// Integers of any width up to 64, held in the low bits of a word.

#include <cstdint>

namespace spvopt {

constexpr std::uint64_t onesOf(std::uint32_t width) {
  return width >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}
constexpr std::uint64_t signBitOf(std::uint32_t width) { return onesOf(width) ^ onesOf(width) >> 1; }
constexpr std::int64_t asSigned(std::uint64_t bits, std::uint32_t width) {
  return static_cast<std::int64_t>(((bits & onesOf(width)) ^ signBitOf(width)) - signBitOf(width));
}

/// Mixes `value` into `hash`. Both halves of the result depend on all bits of both arguments.
constexpr std::uint64_t mixHash(std::uint64_t hash, std::uint64_t value) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  hash = (hash + value) * kGoldenRatio;
  return hash ^ hash >> 32;
}

}  // namespace spvopt

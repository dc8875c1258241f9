#pragma once

#include <array>

#include "analysis/integer_range.hpp"
#include "ir/constants.hpp"
#include "ir/module.hpp"

namespace spvopt::fold {

/// The value of an IEEE 754 float of 16, 32 or 64 bits.
double decodeFloat(std::uint64_t bits, std::uint32_t width);
/// Rounds to nearest, ties to even.
std::uint64_t encodeFloat(double value, std::uint32_t width);
bool isSubnormal(std::uint64_t bits, std::uint32_t width);

/// The scalars of a constant scalar, vector or matrix, column after column.
struct Numbers {
  static constexpr std::uint32_t kCapacity = 16;

  std::uint32_t width = 0;  ///< 1 for booleans.
  std::uint32_t count = 0;
  std::uint32_t rows = 0;  ///< Less than `count` only in a matrix.
  std::array<std::uint64_t, kCapacity> bits{};

  /// A scalar stands for itself in every lane.
  std::uint64_t operator[](std::uint32_t i) const { return bits[i < count ? i : 0]; }
  std::int64_t signedAt(std::uint32_t i) const { return asSigned((*this)[i], width); }
  double floatAt(std::uint32_t i) const { return decodeFloat((*this)[i], width); }
};

/// Whether Numbers can hold a value of `type`. It cannot hold a bfloat16, for one.
inline bool isNumeric(const Type* type) {
  return type->holdsStandardNumbers() && type->scalarCount() <= Numbers::kCapacity;
}
/// Zeros in the shape of `type`, if that is numeric.
std::optional<Numbers> zerosOf(Type* type);
/// The scalars of a constant. What is undefined reads as zero.
std::optional<Numbers> numbersOf(Instruction* value);
/// `numbers` has the shape of `type`; bits beyond its width are dropped.
Instruction* makeConstant(Module& module, Type* type, const Numbers& numbers);

/// The part of splatBits() for constant vectors.
std::optional<std::uint64_t> commonLaneBits(Instruction* value);

/// The bits of a constant scalar, or of a constant vector whose lanes are all the same.
inline std::optional<std::uint64_t> splatBits(Instruction* value) {
  if (!isConstant(value)) return std::nullopt;
  return value->type()->isVector() ? commonLaneBits(value) : constantBits(value);
}

}  // namespace spvopt::fold

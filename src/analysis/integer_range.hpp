#pragma once

#include <algorithm>
#include <bit>
#include <functional>

#include "ir/bits.hpp"
#include "ir/comparison.hpp"
#include "ir/type.hpp"

namespace spvopt {

/// The width of each lane of a scalar or a vector; 1 for booleans.
inline std::uint32_t widthOf(const Instruction* value) {
  const Type* scalar = value->type()->scalarType();
  return scalar->isBool() ? 1 : scalar->width();
}

/// The value range and the known bits of an integer, which is read as unsigned. A boolean is an integer of one bit.
struct IntegerRange {
  /// Tightens `highest` and `zeros` by each other. An empty range, which only dead code has, becomes one value.
  IntegerRange(std::uint32_t bits, std::uint64_t lowest, std::uint64_t highest, std::uint64_t zeros = 0)
      : width(bits),
        max(std::min(highest, ~zeros & onesOf(bits))),
        min(std::min(lowest, max)),
        knownZeros(zeros | ~onesOf(std::bit_width(max))) {}
  static IntegerRange any(std::uint32_t bits) { return {bits, 0, onesOf(bits)}; }
  static IntegerRange exactly(std::uint32_t bits, std::uint64_t value) { return {bits, value, value, ~value}; }

  bool isNonNegative() const { return max < signBitOf(width); }

  // A result that may wrap is any().
  IntegerRange operator+(const IntegerRange& other) const;
  IntegerRange operator-(const IntegerRange& other) const;
  IntegerRange operator*(const IntegerRange& other) const;

  IntegerRange intersect(const IntegerRange& other) const;

  /// The Comparison::Outcome bits that comparing this value with `other` can give.
  unsigned outcomesAgainst(const IntegerRange& other, Comparison::Domain domain) const;
  /// The part of this range that is left where `comparison` with `other` holds.
  IntegerRange assuming(Comparison comparison, const IntegerRange& other) const;

  std::uint32_t width;
  std::uint64_t max;
  std::uint64_t min;
  /// The bits that are clear in every value, with all those above the width.
  std::uint64_t knownZeros;
};

/// The transfer function: the range of a lane that an operation gives, from the range of that lane in each operand.
IntegerRange rangeOfResult(const Instruction& value, const std::function<IntegerRange(Instruction*)>& rangeOfOperand);

/// A range that holds for all lanes of `value`, from a look at its definition that takes constant time. ValueRanges
/// also knows loops, invocation ids and branches.
IntegerRange rangeOf(const Instruction* value);

}  // namespace spvopt

#pragma once

#include <cmath>

#include "edit/fold/numbers.hpp"

namespace spvopt::fold {

/// A float of some width, rounded after every step as a shader would round it.
///
/// Devices differ on subnormals, infinities and NaNs. All of these become NaN here, which spreads through the
/// computation and keeps its result from being folded.
class Real {
 public:
  Real(double value, std::uint32_t width) : width_(width) {
    const std::uint64_t bits = encodeFloat(value, width);
    value_ = decodeFloat(bits, width);
    if (std::isinf(value_) || isSubnormal(bits, width)) value_ = NAN;
  }
  Real(const Numbers& numbers, std::uint32_t i) : Real(numbers.floatAt(i), numbers.width) {}

  double value() const { return value_; }
  bool isKnown() const { return !std::isnan(value_); }
  std::optional<std::uint64_t> bits() const {
    return isKnown() ? std::optional(encodeFloat(value_, width_)) : std::nullopt;
  }
  /// Another value of the same width.
  Real like(double value) const { return {value, width_}; }

  Real operator-() const { return like(-value_); }
  friend Real operator+(Real a, Real b) { return a.like(a.value_ + b.value_); }
  friend Real operator-(Real a, Real b) { return a.like(a.value_ - b.value_); }
  friend Real operator*(Real a, Real b) { return a.like(a.value_ * b.value_); }
  friend Real operator/(Real a, Real b) { return a.like(b.value_ == 0 ? NAN : a.value_ / b.value_); }

 private:
  double value_;
  std::uint32_t width_;
};

}  // namespace spvopt::fold

// Arithmetic on constants, by family. Each function returns nothing for an operation of another family, and where
// SPIR-V leaves the result undefined: the driver's choice there is the one that the author has seen.
#pragma once

#include "edit/fold/numbers.hpp"

namespace spvopt::fold {

/// An operation whose arguments are all known.
struct Operation {
  static constexpr std::uint32_t kMaxArguments = 4;

  Op op;
  Glsl glsl;
  /// Zeros in the shape of the result.
  Numbers shape;
  /// Those that the instruction lacks are empty, and read as zero.
  std::array<Numbers, kMaxArguments> arguments{};

  /// The result whose scalar `i` is `compute(i)`, if each of them has a value.
  template <class Compute>
  std::optional<Numbers> eachLane(Compute compute) const {
    Numbers result = shape;
    for (std::uint32_t i = 0; i < result.count; ++i) {
      const std::optional<std::uint64_t> bits = compute(i);
      if (!bits) return std::nullopt;
      result.bits[i] = *bits;
    }
    return result;
  }
};

/// Integer, bit and boolean operations, all comparisons, and bitcasts.
std::optional<Numbers> evaluateExact(const Operation& operation);
/// Float arithmetic, lane by lane.
std::optional<Numbers> evaluateFloat(const Operation& operation);
/// Products of vectors and matrices, lengths and their like.
std::optional<Numbers> evaluateGeometry(const Operation& operation);
/// Conversions from and to floats, and the packing functions.
std::optional<Numbers> evaluateConversion(const Operation& operation);

/// Takes constants apart and puts them together. Returns null for any other operation.
Instruction* evaluateComposite(Module& module, Op op, Type* type, Operands operands);

}  // namespace spvopt::fold

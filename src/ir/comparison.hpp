#pragma once

#include <optional>

#include "ir/spirv.hpp"

namespace spvopt {

/// A comparison as the set of outcomes for which it is true. Negating it, swapping its operands and combining two
/// comparisons are then set operations.
struct Comparison {
  enum class Domain : std::uint8_t { AnyInteger, Unsigned, Signed, Float };
  enum Outcome : unsigned { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

  Domain domain;
  unsigned outcomes;

  static std::optional<Comparison> of(Op op) {
    return op >= Op::IEqual && op <= Op::FUnordGreaterThanEqual ? std::optional(meaningOf(op)) : std::nullopt;
  }
  /// Returns nullopt if no opcode tests for exactly these outcomes.
  std::optional<Op> op() const;

  unsigned allOutcomes() const { return kLess | kEqual | kGreater | (domain == Domain::Float ? kUnordered : 0U); }
  Comparison negated() const { return {domain, outcomes ^ allOutcomes()}; }
  Comparison swapped() const {
    return {domain, (outcomes & (kEqual | kUnordered)) | (outcomes & kLess) << 2 | (outcomes & kGreater) >> 2};
  }

  template <class Number>
  bool holdsFor(Number a, Number b) const {
    return (outcomes & (a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered)) != 0;
  }

 private:
  static Comparison meaningOf(Op op);
};

}  // namespace spvopt

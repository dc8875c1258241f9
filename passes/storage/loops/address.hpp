#pragma once

#include "passes/storage/loops/scope.hpp"

namespace spvopt {

/// `coefficient * symbol`, where the symbol changes within the loop and stays in [0, maximum].
struct BoundedTerm {
  Symbol symbol;
  std::int64_t coefficient;
  std::int64_t maximum;

  friend bool operator==(const BoundedTerm&, const BoundedTerm&) = default;
};

/// An index as a base that no trip changes, plus an offset between two constants.
struct IndexRange {
  IndexForm base;
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// The offset is `constant` plus the terms.
  std::int64_t constant = 0;
  std::vector<BoundedTerm> terms;

  bool isApartFrom(const IndexRange& other) const {
    return (high < other.low || other.high < low) && base == other.base;
  }
};

/// Where an access may go in all the trips of a loop.
struct ScopedAddress {
  ScopedAddress(const LoopScope& scope, Instruction* pointer, const Block* block);

  /// Whether the root is invariant and all indices have a range.
  bool isBounded() const { return isBounded_; }
  /// Whether no byte is touched by both, in any two trips. This one must be bounded.
  bool isApartFrom(const ScopedAddress& other, const Aliasing& aliasing) const;

  PointerPath path;
  /// One for each index of the path.
  std::vector<std::optional<IndexRange>> ranges;

 private:
  bool isBounded_;
};

}  // namespace spvopt

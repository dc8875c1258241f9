#pragma once

// Affine expressions whose values the generator knows, so that it can put a limit exactly at the corner of a box.

#include "spv-fuzz/affine/kernel.hpp"

namespace spvopt::fuzz {

/// A uint that takes the values `first + n * step`, modulo 2^32, for each n below `count`.
struct Variable {
  enum class Kind : uint8_t { Id, Counter };

  Kind kind;
  std::string text;
  PerCase first;
  PerCase step;
  PerCase count;
  /// How many of its values one workgroup sees, or one tile of its loop.
  uint32_t granule;
};

/// The bounds of a sum before it is reduced modulo 2^32.
struct Interval {
  int64_t low;
  int64_t high;
};

struct AffineSum {
  struct Term {
    Variable variable;
    PerCase factor;
  };

  /// Returns the bounds over all invocations and trips of case `c`.
  Interval range(size_t c) const;
  /// Returns the bounds over one random workgroup, and over all trips or only those of whole tiles.
  Interval randomBox(size_t c, Random& random) const;
  /// Sets the offset so that the least value is 0 in each case.
  void startAtZero();
  /// Gives one term a factor in case `c` whose product overflows. It often wraps back to a small value at a corner.
  void overflow(size_t c, Random& random);
  /// Returns a uint expression, which may be computed with signed numbers.
  std::string text(Kernel& kernel) const;

  std::vector<Term> terms;
  PerCase offset;
};

/// Returns -1, 0 or 1.
inline int64_t offByOne(Random& random) { return int64_t{random.below(3)} - 1; }

}  // namespace spvopt::fuzz

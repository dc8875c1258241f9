#pragma once

#include <variant>

#include "analysis/trip_count.hpp"
#include "edit/form_emitter.hpp"
#include "ir/comparison.hpp"

namespace spvopt {

/// The test that picks the fast version of some code when the shader runs. Assumptions plans it.
struct RuntimeTest {
  /// An invariant value, or one lane of it, equals a constant.
  struct Equality {
    Symbol value;
    std::uint32_t bits;
  };

  /// A loop runs at least `least` trips.
  struct Trips {
    TripCount count;
    std::uint32_t least;
  };

  /// `coefficient * s`, for any s from 0 to a maximum.
  struct Term {
    IndexForm coefficient;
    std::int64_t maximum;
    /// If this is set, its trip count is added to `maximum`. An earlier check is about that count.
    Block* loop = nullptr;

    /// A run-time coefficient is expected to have the sign that it is written with. If it has not, the test fails.
    bool isNegative() const { return coefficient.terms().back().signedCoefficient() < 0; }
    /// Returns the distance that the term covers, if that is a constant.
    std::optional<std::int64_t> constantSpan() const;
    friend bool operator==(const Term&, const Term&) = default;
  };

  /// No value of `base + offset + terms`, for offsets from `low` to `high`, wraps in the domain of `comparison`. Unless
  /// the comparison has no outcomes, it also holds between each of those values and `limit`. An affine function has
  /// its extremes at the corners of a box, so two values speak for all.
  struct Range {
    /// The constant terms and the offsets together cover less than this.
    static constexpr std::int64_t kMaxConstantSpan = 1 << 30;

    IndexForm base;
    std::int64_t low;
    std::int64_t high;
    std::vector<Term> terms;
    Comparison comparison;
    IndexForm limit;
  };

  struct Check {
    std::variant<Equality, Trips, Range> what;
    /// Computes the values that the check names. What is not safe to speculate runs only if all earlier checks pass.
    Rematerialization inputs;
  };

  /// Whether the test passes whatever the inputs are.
  bool isTrivial() const;
  /// Returns the check of the trip count of `loop`, or null.
  const Check* findTrips(const Block* loop) const;
  const TripCount& countOf(const Block* loop) const { return std::get<Trips>(findTrips(loop)->what).count; }

  /// Returns the outcome. `position` is not in a loop header.
  Instruction* emit(FormEmitter& forms, Instruction* position) const;
  Instruction* emitTripCount(FormEmitter& forms, Instruction* position, const Block* loop) const;

  std::vector<Check> checks;
  /// The guards that all pass if the test does.
  std::vector<Guard> guards;
};

/// Gives the branch of a guard, or a clone of it, a constant condition. Call foldBranches() afterwards.
void passGuard(const Guard& guard, Instruction* branch);

}  // namespace spvopt

#pragma once

#include "analysis/affine.hpp"
#include "analysis/guards.hpp"

namespace spvopt {

/// A symbolic trip count: how often a loop's test passes before it first fails. That is `distance / stride`, provided
/// that it is not zero, that the symbols of `distance` are invariant, and that `counter` does not wrap on the way.
/// A RuntimeTest checks these conditions. ExitTest::passCount() needs none, but only knows constants.
struct TripCount {
  Block* loop;
  Guard test;
  /// The value that the test compares. Each trip changes it by `stride`, in either direction.
  IndexForm counter;
  bool isSigned;
  IndexForm distance;
  std::uint32_t stride;

  std::optional<std::uint32_t> constant() const;
  /// Whether `block` only runs in the trips whose test has passed.
  bool isBehindTest(const ControlFlow& flow, const Block* block) const {
    return block != test.branch->block() && flow.dominates(test.branch->block(), block);
  }
};

/// Finds the count of the first exit that every trip meets, and that compares a counter of constant step with a limit.
std::optional<TripCount> findTripCount(const ControlFlow& flow, AffineIndices& indices, Block* loop);

}  // namespace spvopt

#pragma once

#include "analysis/affine.hpp"

namespace spvopt {

/// The exit test of a loop that runs a constant number of times, as far as that test decides; null if it has none.
const ExitTest* countingTest(const Loop& loop);

/// A nest of counted loops that surely run one block in each of a constant number of trips, so that it sees every value
/// of their counters.
class CountedNest {
 public:
  /// Goes outward from `block` for as long as the loops are of that kind, and lie strictly within `outermost`, which
  /// may be null. `returns` are the places where the function may be left meanwhile.
  CountedNest(const ControlFlow& flow, AffineIndices& indices, Block* block, const Block* outermost,
              std::span<Instruction* const> returns);

  /// The header of the outermost of the loops, or the block itself. When the anchor runs, all trips do.
  Block* anchor() const { return anchor_; }
  /// Whether `symbol` counts the trips of one of the loops.
  bool covers(Symbol symbol) const;
  /// Whether the block has run, for all trips, whenever `later` of another block runs.
  bool isCompleteAt(const ControlFlow& flow, const Instruction& later) const;

 private:
  Block* anchor_;
  std::vector<const Block*> loops_;
};

}  // namespace spvopt

#pragma once

// A block such as `c[(row + y) * n + column + x]` can be kept in a local only if its rows do not overlap, and that
// depends on the run-time pitch n. The loop is versioned on it:
//
//   if (n >= 4 && n is too small to wrap) { the loop, to be promoted } else { the loop as it was }

#include "edit/loop_edit.hpp"
#include "edit/ssa_repair.hpp"
#include "passes/storage/loops/address.hpp"

namespace spvopt {

/// The box that holds all of a loop's accesses to one root.
struct PitchedBlock {
  RowPitch pitch;
  std::uint32_t rows;
  std::uint32_t columns;

  friend bool operator==(const PitchedBlock&, const PitchedBlock&) = default;
};

struct PitchTest {
  PitchedBlock block;
  /// Computes the value of the pitch's symbol before the loop, which is safe after this many entry tests.
  Rematerialization value;
  std::size_t entryTests;
};

/// Looks for a small block with a run-time pitch that the loop writes. Returns nullopt if there is none, or if the loop
/// cannot be versioned.
std::optional<PitchTest> findPitchTest(const LoopScope& scope, ValueRanges& ranges);

/// Leaves the loop to run only where the test holds. Pass `redefinitions` to repairSsa() afterwards.
void versionOnPitch(const ControlFlow& flow, const LoopEdges& loop, const LoopBoundary& boundary, const PitchTest& test,
                    std::vector<Redefinition>& redefinitions);

}  // namespace spvopt

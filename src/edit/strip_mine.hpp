#pragma once

#include "edit/cloner.hpp"
#include "edit/runtime_test.hpp"
#include "edit/ssa_repair.hpp"

namespace spvopt {

struct StripShape {
  std::uint32_t trips = 1;
  /// Whether to ask for the trips of a strip to be unrolled.
  bool isUnrolled = false;
  /// Whether a shorter strip at the end takes the remainder.
  bool takesRemainder = false;
  /// If this is set, an invocation for which it is false passes all strips but runs no trips.
  Instruction* isActive = nullptr;
};

struct Strips {
  /// The loop over the strips, and the loop over the trips of one.
  Block* outerLoop;
  Block* innerLoop;
  /// `first` and `t` below.
  Instruction* firstTrip;
  Instruction* trip;
  /// The positions for code before all strips, at the start of each, and after all.
  Instruction* before;
  Instruction* start;
  Instruction* after;
};

/// Peels strips of trips off the front of a counted loop, and runs them in a clone without exits:
///
///   for (i = 0; i < n; ++i) {          if (test)
///     if (!guard) return;                for (first = 0; first < n / 4 * 4; first += 4)
///     body;                     =>         for (t = 0; t < 4; ++t) body;
///   }                                  for (; i < n; ++i) { if (!guard) return; body; }
///
/// The original loop goes on where the strips end. `test` must have assumed all exit guards of `loop`, and `flow` must
/// know its blocks and its preheader. `cloner` maps the loop to its clone. Afterwards call foldBranches(), and then
/// repairSsa() with `redefinitions`.
Strips peelStrips(const ControlFlow& flow, Block* loop, const RuntimeTest& test, const StripShape& shape,
                  FormEmitter& forms, Cloner& cloner, std::vector<Redefinition>& redefinitions);

}  // namespace spvopt

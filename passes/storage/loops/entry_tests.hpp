#pragma once

// The exits of a loop whose outcome in the first trip is known before the loop. They tell whether the loop will reach
// an access at all, so that its copies need no flags in the loop.

#include "analysis/loops.hpp"
#include "edit/rematerialization.hpp"

namespace spvopt {

/// A branch that each whole trip passes, and whose other side breaks or returns at once: the loop's own test, or a
/// bounds check.
struct EntryTest {
  Block* block;
  /// The block whose terminator leaves the loop if the test fails. It may be `block`.
  Block* exiting;
  /// Computes the branch's condition in the first trip.
  Rematerialization condition;
  bool passesIfTrue;
};

/// Returns the tests in the order in which a trip meets them. Other exits may lie between them.
std::vector<EntryTest> findEntryTests(const ControlFlow& flow, const Loop& loop,
                                      const Rematerialization::Rules& invariants);

/// Computes entry tests before their loop, each at most once, and only where the first trip would have come to it.
class EntryConditions {
 public:
  /// `entry` ends the loop's preheader.
  EntryConditions(std::span<const EntryTest> tests, Instruction* entry) : tests_(tests), entry_(entry) {}

  /// Returns whether the first trip passes the first `count` tests, which is at least one.
  Instruction* passes(std::size_t count);
  /// Returns `passes(count) && condition`. `emit` computes the condition before a position that those tests guard.
  Instruction* andThen(std::size_t count, const std::function<Instruction*(Instruction* position)>& emit);

 private:
  Instruction* shortCircuit(Instruction* first, const std::function<Instruction*(Instruction*)>& emitSecond) const;

  std::span<const EntryTest> tests_;
  Instruction* entry_;
  std::vector<Instruction*> passed_;
};

}  // namespace spvopt

#pragma once

#include <functional>

#include "analysis/control_flow.hpp"

namespace spvopt {

/// An integer phi of a loop header that each trip changes by the same amount.
struct InductionVariable {
  Instruction* phi;
  Instruction* start;
  Instruction* step;  ///< Defined outside the loop.
  bool subtracts;     ///< `next` is phi - step, not phi + step.
  Instruction* next;

  /// What a trip adds, if that is a constant.
  std::optional<std::int64_t> constantStep() const;
};

/// A branch that every trip meets before the back edge, and that stays in the loop while `counter predicate limit`.
struct ExitTest {
  Block* block;  ///< Ends in a conditional branch to the loop's merge block and to `stay`.
  Block* stay;
  InductionVariable counter;
  bool testsNext;      ///< It compares counter.next, not counter.phi.
  Op predicate;        ///< An integer comparison.
  Instruction* limit;  ///< Defined outside the loop.

  /// How often the test passes before it first fails, if that is a constant and the counter does not wrap on the way.
  std::optional<std::uint64_t> passCount() const;
};

/// What counts the trips of a structured loop. Finding it takes time in the loop's phis and exits, not in its body.
struct Loop {
  Block* header = nullptr;
  /// The only predecessor from outside; null if there are several.
  Block* entry = nullptr;
  /// The source of the back edge; null if that cannot be reached.
  Block* latch = nullptr;
  /// This is empty unless there are both an entry and a latch.
  std::vector<InductionVariable> inductionVariables;
  /// The tests stand in the order in which a trip meets them. The loop may have other exits too.
  std::vector<ExitTest> exitTests;

  /// The most back edges that can have been taken when `block` runs, or anywhere if it is null. Behind an exit test
  /// that is one less than at the test. Where no iteration reaches the block at all, the answer is 0.
  std::optional<std::uint32_t> lastIterationIn(const ControlFlow& flow, const Block* block) const;
};

Loop analyzeLoop(const ControlFlow& flow, Block* header);

/// Whether `block` lies in a continue construct of a loop around it. A loop header's own loop does not count.
bool isInOuterContinue(const ControlFlow& flow, const Block* block);

/// Matches a phi of a loop with an entry and a latch, if each trip adds or subtracts a value for which `isStep` holds.
std::optional<InductionVariable> asInductionVariable(const Loop& loop, Instruction* phi,
                                                     const std::function<bool(const Instruction&)>& isStep);

}  // namespace spvopt

#pragma once

#include "analysis/affine.hpp"
#include "analysis/integer_range.hpp"

namespace spvopt {

/// The value ranges and known bits of a function's integers, and the conditions that dominate its blocks.
///
/// A range follows from invocation ids, from the exit tests of loops, from operations such as `x & 15` or `min(x, 7)`,
/// and from dominating comparisons. Where ranges do not decide a comparison, a search for a chain of inequalities may,
/// as in Bodík, Gupta and Sarkar, "ABCD: Eliminating Array Bounds Checks on Demand" (2000). Any operation may wrap,
/// unless a range shows that it does not.
///
/// Each query takes bounded time. Conditions are learned as the client walks the dominator tree, and are forgotten at
/// some time after the walk has left the blocks where they hold.
class ValueRanges {
 public:
  ValueRanges(const Function& function, AffineIndices& indices)
      : function_(function), flow_(controlFlowOf(function)), indices_(indices), latestFacts_(function.module()) {}

  /// Learns the condition of the branch that leads to `block`, if only one branch does.
  void enter(const Block* block);
  bool hasConditions() const { return !facts_.empty(); }

  /// Returns the value of the scalar `condition` in `block`, if it is always the same there.
  std::optional<bool> decideIn(const Block* block, const Instruction* condition);
  std::optional<bool> decideOnEdge(const Block* from, const Block* to, const Instruction* condition);

  /// The range of a scalar integer where `block` uses it.
  IntegerRange rangeIn(const Block* block, Instruction* value);
  /// The greatest value of `symbol` in `block`, if that is below 2^31.
  std::optional<std::uint32_t> maximumIn(const Block* block, Symbol symbol);

 private:
  /// `condition` has the value `holds` in all blocks that `block` dominates.
  struct Fact {
    const Instruction* condition;
    bool holds;
    const Block* block;
    /// The facts about one value form a list. A link is a position in facts_, counted from 1.
    std::uint32_t earlier = 0;
  };
  /// One query, with the bound on its time.
  class Query;

  void learn(const Fact& fact);
  void attach(const Instruction* subject, Fact fact);
  template <class Predicate>
  bool anyFactIn(const Block* block, const Instruction* subject, Predicate holds) const;
  // With a null `block`, these hold everywhere.
  IntegerRange laneRange(const Block* block, Instruction* value, std::uint32_t lane, int depth);
  IntegerRange symbolRange(const Block* block, Symbol symbol, int depth);

  const Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  AffineIndices& indices_;
  std::vector<Fact> facts_;
  /// The heads of the lists. A fact is about its condition, the values that it compares, and the `x` of an `x + 3`.
  InstructionMap<std::uint32_t> latestFacts_;
  std::unordered_map<std::uint64_t, IntegerRange> symbols_;
};

}  // namespace spvopt

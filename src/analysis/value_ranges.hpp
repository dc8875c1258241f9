#pragma once

#include "analysis/affine.hpp"
#include "analysis/integer_range.hpp"

namespace spvopt {

/// The value ranges and known bits of a function's integers, and the conditions that dominate its blocks.
///
/// A range follows from the workgroup size, from constant exit tests of loops, from operations such as `x & 15` or
/// `min(x, 7)`, and from dominating comparisons. Ranges are found on demand. Conditions are learned as the client walks
/// the dominator tree, and only the latest comparison of each value is kept.
class ValueRanges {
 public:
  ValueRanges(const Function& function, AffineIndices& indices)
      : flow_(controlFlowOf(function)),
        indices_(indices),
        truths_(function.module()),
        comparisons_(function.module()) {}

  /// Learns the condition of the branch that leads to `block`, if only one branch does.
  void enter(const Block* block);
  bool hasConditions() const { return truths_.size() > 0; }

  /// Returns the value of `condition` in `block`, if the conditions that dominate the block decide it.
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
  };

  void learn(const Fact& fact);
  const Fact* factIn(const Block* block, const InstructionMap<Fact>& facts, const Instruction* key) const;
  IntegerRange narrowed(const Block* block, const Instruction* value, const IntegerRange& range) const;
  // With a null `block`, these hold everywhere.
  IntegerRange laneRange(const Block* block, Instruction* value, std::uint32_t lane, int depth);
  IntegerRange symbolRange(const Block* block, Symbol symbol, int depth);

  std::shared_ptr<const ControlFlow> flow_;
  AffineIndices& indices_;
  InstructionMap<Fact> truths_;       // By condition.
  InstructionMap<Fact> comparisons_;  // By the first operand of the condition.
  std::unordered_map<std::uint64_t, IntegerRange> symbols_;
};

}  // namespace spvopt

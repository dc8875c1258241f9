#pragma once

#include "analysis/value_ranges.hpp"
#include "edit/runtime_test.hpp"

namespace spvopt {

/// Plans a RuntimeTest. Each assumption about the code after the test becomes checks of invariant values, which imply
/// it for all trips of the loops there and for all local ids. Planning changes nothing.
///
/// A function that returns false has found no such checks, or has found that they would always fail. It may have added
/// others, which only makes the test stricter, so try an assumption on a copy. Guards must come in structured order:
/// the test repeats a load only behind the checks that show the original to make it.
class Assumptions {
 public:
  /// The local ids that the test speaks for.
  enum class LocalIds : std::uint8_t { All, Own, First };

  struct Place {
    const ControlFlow* flow;
    AffineIndices* indices;
    ValueRanges* ranges;
    /// The innermost loop around the test, or null.
    const Block* loop;
    /// Which values the test can use. They must be invariant in all the code that it speaks for.
    Rematerialization::Rules rules;
  };

  Assumptions(Place place, LocalIds localIds) : place_(std::move(place)), localIds_(localIds) {}

  const RuntimeTest& test() const { return test_; }
  void setLocalIds(LocalIds localIds) { localIds_ = localIds; }
  /// Raises the trips that `loop` must have, once an assumption needs its count.
  void expectTrips(const Block* loop, std::uint32_t least) { expected_ = {loop, least}; }

  /// Assumes that a guard passes. For the test of a loop's count, that means the first trips.
  bool assume(const Guard& guard);
  bool assumeAll(std::span<const Guard> guards);
  /// Assumes that a guard passes for the current local ids, but leaves it to run.
  bool assumeWithoutFolding(const Guard& guard);
  void assumeValueOf(Instruction* specConstant, std::uint32_t value);

  /// Returns the form of an integer in `block`, on the assumption that no clamp to a run-time edge takes effect.
  std::optional<IndexForm> formOf(Instruction* value, const Block* block, bool isCertain);
  bool isInvariant(const Symbol& symbol) const;
  /// Returns the greatest value that a varying symbol has in `block`, if an assumption can make that a constant.
  std::optional<std::uint32_t> constantMaximumOf(const Symbol& symbol, const Block* block);
  /// Plans how to compute the values that these symbols name.
  std::optional<Rematerialization> rematerialize(std::span<const Symbol> symbols) const;
  /// Whether one of the symbols is only computed after `block`, so that getting there does not show it to be safe.
  bool comesLater(std::span<const Symbol> symbols, const Block* block) const;

 private:
  void focus(const Block* block, bool isCertain);
  bool assumeValue(Instruction* condition, std::uint32_t lane, bool holds);
  bool assumeCompared(Instruction* left, Comparison comparison, Instruction* right, std::uint32_t lane);
  bool assumeOrder(const IndexForm& left, Comparison comparison, const IndexForm& right);
  bool assumeRange(const IndexForm& form, Comparison comparison, const IndexForm& limit, const Block* block);
  bool assumeTrips(Block* loop);
  template <class First, class Second>
  bool either(First first, Second second);
  std::optional<IndexForm> laneForm(Instruction* value, std::uint32_t lane);
  std::optional<IndexForm> unclamp(const Symbol& symbol);
  std::optional<RuntimeTest::Term> termOf(const Symbol& symbol, const Block* block);
  bool isInvariant(const IndexForm& form) const;
  bool add(decltype(RuntimeTest::Check::what) what, std::span<const Symbol> inputs, bool isCertain);

  Place place_;
  LocalIds localIds_;
  RuntimeTest test_;
  std::pair<const Block*, std::uint32_t> expected_{};
  // These describe the assumption at hand: where it is to hold, whether control surely gets there, and the steps that
  // its search may still take.
  const Block* block_ = nullptr;
  bool isCertain_ = false;
  int steps_ = 0;
};

}  // namespace spvopt

// No copy may touch an element that the loop would not have touched. An element that the first trip surely reads, once
// it has passed some entry tests, is copied in before the loop under those tests, and any other by its first read.
// Elements that the first trip surely writes are copied out together in the same way, and any others as flags say.

#include <algorithm>

#include "passes/storage/loops/plan.hpp"

namespace spvopt {
namespace {

/// How many of a region's accesses are asked whether they have brought in what a later one reads.
constexpr std::size_t kMaxCovers = 32;

/// What an access is sure to touch, and when.
struct Coverage {
  CountedNest nest;
  /// The elements that the access surely touches once its nest is entered.
  ElementSet sure;
  Certainty certainty;

  /// Returns the elements that it surely touches if the loop's first trip passes this many entry tests.
  ElementSet sureAfter(std::size_t tests) const { return certainty.isSure && certainty.tests <= tests ? sure : 0; }
};

Coverage coverageOf(const PlannedAccess& access, const LoopScope& scope) {
  const CountedNest nest = scope.countedNestOf(access.instruction->block());
  const bool isExact =
      std::ranges::all_of(access.slotTerms, [&](const auto& term) { return nest.covers(term.symbol); });
  return {nest, isExact ? access.elements : 0, scope.certaintyOf(nest.anchor())};
}

/// Whether earlier accesses of the same trip have surely read or written all that access `i` reads.
bool isCovered(const PromotionPlan& plan, std::span<const Coverage> coverage, std::size_t i, const ControlFlow& flow) {
  const PlannedAccess& read = plan.accesses[i];
  ElementSet present = 0;
  for (std::size_t j = 0; j < std::min(i, kMaxCovers); ++j) {
    const PlannedAccess& earlier = plan.accesses[j];
    if (earlier.firstSlot == read.firstSlot && earlier.slotTerms == read.slotTerms &&
        flow.dominates(earlier.instruction->block(), read.instruction->block())) {
      return true;
    }
    if (coverage[j].nest.isCompleteAt(flow, *read.instruction)) present |= coverage[j].sure;
  }
  return (read.elements & ~present) == 0;
}

void scheduleCopyIn(PromotionPlan& plan, std::span<const Coverage> coverage, const ControlFlow& flow) {
  std::vector<std::size_t> reads;
  for (std::size_t i = 0; i < coverage.size(); ++i) {
    if (!plan.accesses[i].isWrite() && !isCovered(plan, coverage, i, flow)) reads.push_back(i);
  }
  if (reads.empty()) return;
  // No read can count on a copy that a later test guards.
  plan.in.tests = coverage[reads[0]].certainty.tests;
  for (const std::size_t i : reads) plan.in.tests = std::min(plan.in.tests, coverage[i].certainty.tests);
  for (const std::size_t i : reads) plan.in.elements |= coverage[i].sureAfter(plan.in.tests);
  for (const std::size_t i : reads) plan.accesses[i].isLazy = (plan.accesses[i].elements & ~plan.in.elements) != 0;
}

void scheduleCopyOut(PromotionPlan& plan, std::span<const Coverage> coverage) {
  std::vector<std::size_t> writes;
  for (std::size_t i = 0; i < coverage.size(); ++i) {
    if (plan.accesses[i].isWrite()) writes.push_back(i);
  }
  if (writes.empty()) return;
  plan.out.tests = coverage[writes[0]].certainty.tests;
  for (const std::size_t i : writes) plan.out.tests = std::min(plan.out.tests, coverage[i].certainty.tests);
  ElementSet sure = 0;
  for (const std::size_t i : writes) {
    plan.out.elements |= plan.accesses[i].elements;
    sure |= coverage[i].sureAfter(plan.out.tests);
  }
  plan.out.needsFlags = sure != plan.out.elements;
}

}  // namespace

bool PromotionPlan::hasLazyReads() const { return std::ranges::any_of(accesses, &PlannedAccess::isLazy); }

void scheduleCopies(PromotionPlan& plan, const LoopScope& scope) {
  std::vector<Coverage> coverage;
  coverage.reserve(plan.accesses.size());
  for (const PlannedAccess& access : plan.accesses) coverage.push_back(coverageOf(access, scope));
  scheduleCopyIn(plan, coverage, scope.flow);
  scheduleCopyOut(plan, coverage);
}

}  // namespace spvopt

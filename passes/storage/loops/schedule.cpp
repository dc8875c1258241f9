// No copy may touch an element that the loop would not have touched. An element that the first trip surely reads is
// copied in before the loop, and any other by its first read. Elements that the first trip surely writes are copied out
// together, and any others as flags say.

#include <algorithm>

#include "passes/storage/loops/region.hpp"

namespace spvopt {
namespace {

/// How many of a region's accesses are asked whether they have brought in what a later one reads.
constexpr std::size_t kMostCovers = 32;

struct Course {
  Sweep sweep;
  /// The elements that it surely touches once its sweep begins.
  ElementSet sure;
  Certainty certainty;
};

Course courseOf(const RegionAccess& access, const LoopScope& scope) {
  const Sweep sweep = scope.sweepOf(access.instruction->block());
  const bool isExact =
      std::ranges::all_of(access.slotTerms, [&](const auto& term) { return sweep.covers(term.symbol); });
  return {sweep, isExact ? access.elements : 0, scope.certaintyOf(sweep.anchor())};
}

/// Whether earlier accesses of the same trip have surely read or written all that access `i` reads.
bool isCovered(const LoopRegion& region, std::span<const Course> courses, std::size_t i, const ControlFlow& flow) {
  const RegionAccess& read = region.accesses[i];
  ElementSet present = 0;
  for (std::size_t j = 0; j < std::min(i, kMostCovers); ++j) {
    const RegionAccess& earlier = region.accesses[j];
    if (earlier.firstSlot == read.firstSlot && earlier.slotTerms == read.slotTerms &&
        flow.dominates(earlier.instruction->block(), read.instruction->block())) {
      return true;
    }
    if (courses[j].sweep.isCompleteAt(flow, *read.instruction)) present |= courses[j].sure;
  }
  return (read.elements & ~present) == 0;
}

void scheduleCopyIn(LoopRegion& region, std::span<const Course> courses, const ControlFlow& flow) {
  std::vector<std::size_t> reads;
  for (std::size_t i = 0; i < courses.size(); ++i) {
    if (!region.accesses[i].isWrite() && !isCovered(region, courses, i, flow)) reads.push_back(i);
  }
  // A read before the entry test cannot count on a copy that the test guards.
  const bool readsBeforeTest =
      std::ranges::any_of(reads, [&](auto i) { return courses[i].certainty == Certainty::Always; });
  region.in.certainty = readsBeforeTest ? Certainty::Always : Certainty::IfEntered;
  for (const std::size_t i : reads) {
    if (courses[i].certainty == region.in.certainty) region.in.elements |= courses[i].sure;
  }
  for (const std::size_t i : reads)
    region.accesses[i].isLazy = (region.accesses[i].elements & ~region.in.elements) != 0;
}

void scheduleCopyOut(LoopRegion& region, std::span<const Course> courses) {
  ElementSet always = 0;
  ElementSet ifEntered = 0;
  bool writesBeforeTest = false;
  for (std::size_t i = 0; i < courses.size(); ++i) {
    if (!region.accesses[i].isWrite()) continue;
    region.out.elements |= region.accesses[i].elements;
    writesBeforeTest |= courses[i].certainty == Certainty::Always;
    if (courses[i].certainty == Certainty::Always) always |= courses[i].sure;
    if (courses[i].certainty == Certainty::IfEntered) ifEntered |= courses[i].sure;
  }
  if (always == region.out.elements) return;
  region.out.certainty =
      ifEntered == region.out.elements && !writesBeforeTest ? Certainty::IfEntered : Certainty::Maybe;
}

}  // namespace

bool LoopRegion::hasLazyReads() const { return std::ranges::any_of(accesses, &RegionAccess::isLazy); }

void scheduleCopies(LoopRegion& region, const LoopScope& scope) {
  std::vector<Course> courses;
  courses.reserve(region.accesses.size());
  for (const RegionAccess& access : region.accesses) courses.push_back(courseOf(access, scope));
  scheduleCopyIn(region, courses, scope.flow);
  scheduleCopyOut(region, courses);
}

}  // namespace spvopt

#include "passes/copy_to_workgroup/scope_planner.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/target.hpp"
#include "passes/copy_to_workgroup/legality.hpp"
#include "passes/copy_to_workgroup/probe.hpp"

namespace spvopt::tiling {
namespace {

constexpr std::uint32_t kMaxTripsPerTile = 1024;
/// A region is compared with this many earlier ones.
constexpr std::size_t kMaxUnionsTried = 32;
constexpr double kMaxSlots = 1 << 26;
/// A larger tile must save more than a tenth of the loads, as workgroup memory limits how many workgroups run at once.
constexpr double kNearlyAsGood = 0.9;

void layOut(Tile& tile, const WorkgroupCopyOptions& options) {
  const std::vector<AccessRegion::Dimension>& dimensions = tile.contents.region.dimensions;
  tile.pitches.resize(dimensions.size());
  double pitch = 1;
  int axes = 0;
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    if (dimensions[i].extent() > 1 && ++axes == 2) {
      pitch = std::ceil(pitch / options.rowAlignment) * options.rowAlignment + options.rowSkew;
    }
    tile.pitches[i] = static_cast<std::uint32_t>(std::min(pitch, kMaxSlots));
    pitch *= static_cast<double>(dimensions[i].extent());
  }
  tile.slotCount = static_cast<std::uint32_t>(std::min(pitch, kMaxSlots));
}

/// Whether a longer tile would copy longer runs of neighbouring addresses, and these are still short.
bool hasShortRows(const Tile& tile, const Block* loop) {
  const TileContents& contents = tile.contents;
  const double row =
      static_cast<double>(contents.region.dimensions.back().extent()) * contents.model().element->scalarCount();
  return row < target::kCacheLineScalars &&
         std::ranges::any_of(contents.members[0].steps, [&](const AccessRegion::Step& step) {
           return step.symbol.value == loop && step.dimension + 1 == contents.region.dimensions.size();
         });
}

/// Whether the region is one row of a window that `loop` moves along one axis, and a loop around that along another.
/// Its reuse is about the window's width, and no window is as wide as a loop of unknown length is taken to be long.
bool isRowOfWindow(const TileContents& contents, const Block* loop) {
  const std::vector<AccessRegion::Step>& steps = contents.members[0].steps;
  const auto along = std::ranges::find(
      steps, loop, [](const AccessRegion::Step& step) -> const Instruction* { return step.symbol.value; });
  if (along == steps.end() || std::ranges::count(steps, along->dimension, &AccessRegion::Step::dimension) < 2)
    return false;
  for (const Symbol& symbol : contents.fixedSymbols()) {
    for (const AccessRegion::Step& step : steps) {
      if (symbol.kind != Symbol::Iteration || step.dimension == along->dimension) continue;
      const AccessRegion::Dimension& across = contents.region.dimensions[step.dimension];
      const IndexForm move = contents.region.origins[across.level].factorOf(symbol);
      if (move == across.stride || move == across.stride * -1) return true;
    }
  }
  return false;
}

class ScopePlanner {
 public:
  ScopePlanner(Kernel& kernel, const CopyScope& scope, const Budget& budget, const WorkgroupCopyOptions& options)
      : kernel_(kernel),
        scope_(scope),
        budget_(budget),
        options_(options),
        refused_(kernel.function.module()),
        writtenRoots_(kernel.function.module()) {}

  Verdict run(bool hasInnerLoops, const PromotionEngine& engine) && {
    for (const BufferAccess& access : kernel_.accessesIn(scope_.interval)) addAccess(access, engine);
    if (!hasLoads_ && writtenRoots_.size() == 0) return {};
    // Probes cost the most to check, so only those of the chosen plan are; if one fails, the choice is made again.
    constexpr int kMaxRounds = 4;
    for (int round = 0; round < kMaxRounds && !verdict_.plan; ++round) {
      std::optional<ScopePlan> best = choose();
      if (!best) break;
      if (best->tripsPerTile == 1 && hasInnerLoops) {
        verdict_.reason = "it already steps by tiles";
        return std::move(verdict_);
      }
      if (complete(*best)) verdict_.plan = std::move(best);
      forgetObstacles();
    }
    if (!verdict_.plan) explain();
    return std::move(verdict_);
  }

 private:
  double invocations() const { return kernel_.size.invocations(); }

  /// A plan was chosen, so neither capacity nor reuse stood in the way.
  void forgetObstacles() {
    verdict_.bytesNeeded.reset();
    obstacle_ = nullptr;
    bestReuse_ = 1;
  }

  void addAccess(const BufferAccess& access, const PromotionEngine& engine) {
    accesses_.push_back(analyzeAccess(kernel_, scope_, access));
    const ScopedAccess& scoped = accesses_.back();
    if (scoped.lastIteration) trips_ = std::max(trips_, *scoped.lastIteration + 1.0);
    hasLoads_ |= !access.isStore();
    if (access.isStore() && scoped.runs > 1) writtenRoots_.insert(access.root);
    if (!engine.isChosen(*access.root)) {
      refused_.insert(access.instruction);
      return;
    }
    if (!access.isStore()) loads_ += invocations() * scoped.runs * access.scalarCount();
    if (const char* reason = whyNotCopy(kernel_, scope_, access)) return refuse(access, reason);
    if (!kernel_.isFixed(scope_, access.root)) refuse(access, "its pointer is not the same for all invocations");
    const Instruction& instruction = *access.instruction;
    if (!options_.reuseAloneDecides && kernel_.uniformity.isUniformAt(instruction.operand(0), instruction.block())) {
      refuse(access, "all invocations read the same address, which a scalar load or a broadcast serves already");
    }
  }

  void refuse(const BufferAccess& access, const char* reason) {
    if (refused_.insert(access.instruction)) note(access, reason);
  }

  /// A store that nothing reads back needs no explaining.
  void note(const BufferAccess& access, const char* reason) {
    if (!access.isStore()) verdict_.refusals.emplace_back(&access, reason);
  }

  std::optional<ScopePlan> choose() {
    std::vector<ScopePlan> candidates;
    std::optional<ScopePlan> whole = tryTiles(0);
    if (whole && bytesOf(*whole) <= target::kSmallTileBytes && servesAllLoads(*whole)) return whole;
    const double loopTrips = trips_ > 0 ? trips_ : kAssumedTrips + 1;
    for (std::uint32_t trips = 1; scope_.loop && trips < loopTrips && trips <= kMaxTripsPerTile; trips *= 2) {
      if (std::optional<ScopePlan> split = tryTiles(trips)) candidates.push_back(std::move(*split));
    }
    if (whole) candidates.push_back(std::move(*whole));
    if (candidates.empty()) return std::nullopt;

    const double bestReuse = std::ranges::max_element(candidates, {}, &ScopePlan::reuse)->reuse;
    std::erase_if(candidates, [&](const ScopePlan& plan) { return plan.reuse < kNearlyAsGood * bestReuse; });
    const auto first = std::ranges::find_if(candidates, [&](const ScopePlan& plan) { return isLargeEnough(plan); });
    return std::move(first != candidates.end() ? *first : candidates.back());
  }

  bool servesAllLoads(const ScopePlan& plan) const {
    double served = 0;
    for (const Tile& tile : plan.tiles) served += trafficOf(tile, plan).loads;
    return served >= kNearlyAsGood * loads_;
  }

  std::uint64_t bytesOf(ScopePlan& plan) const { return Budget(kernel_.function.module(), 0).usedWith(plan); }

  bool isLargeEnough(const ScopePlan& plan) const {
    double accesses = 0;
    for (const Tile& tile : plan.tiles) {
      if (!tile.slides) continue;
      if (tile.contents.region.elementCount() < invocations() || hasShortRows(tile, scope_.loop)) return false;
      accesses += runsOf(tile) / copiesOf(tile, plan);
    }
    return plan.tripsPerTile == 0 || accesses >= target::kAccessesPerBarrierPair;
  }

  static double runsOf(const Tile& tile) {
    double runs = 0;
    for (const TileContents::Member& member : tile.contents.members) runs += member.runs;
    return runs;
  }

  double copiesOf(const Tile& tile, const ScopePlan& plan) const {
    return tile.slides ? std::ceil((trips_ > 0 ? trips_ : kAssumedTrips) / plan.tripsPerTile) : 1;
  }

  /// The scalars that a tile's accesses move to and from the buffer, without and with the tile.
  struct Traffic {
    double loads = 0;
    double stores = 0;
    double copied = 0;

    double reuse() const { return (loads + stores) / copied; }
  };

  Traffic trafficOf(const Tile& tile, const ScopePlan& plan) const {
    const TileContents& contents = tile.contents;
    Traffic traffic;
    for (const TileContents::Member& member : contents.members) {
      (member.access->isStore() ? traffic.stores : traffic.loads) +=
          invocations() * member.runs * member.access->scalarCount();
    }
    const int directions = static_cast<int>(contents.isRead()) + static_cast<int>(contents.isWritten());
    traffic.copied =
        copiesOf(tile, plan) * directions * contents.region.elementCount() * contents.model().element->scalarCount();
    return traffic;
  }

  /// Sets the plan's reuse, and says whether that is enough.
  bool pays(ScopePlan& plan) {
    double before = loads_;
    double after = loads_;
    double varyingRuns = 0;
    for (const Tile& tile : plan.tiles) {
      const Traffic traffic = trafficOf(tile, plan);
      before += traffic.stores;
      after += traffic.copied - traffic.loads;
      if (!tile.contents.members[0].steps.empty() || tile.slides) varyingRuns += runsOf(tile);
    }
    // One load that all invocations share is a broadcast, which no copy improves on.
    plan.reuse = varyingRuns < std::max(options_.minReuse, 1U) ? 1 : before / after;
    bestReuse_ = std::max(bestReuse_, plan.reuse);
    return varyingRuns > 0 && plan.reuse >= options_.minReuse;
  }

  std::optional<ScopePlan> tryTiles(std::uint32_t trips) {
    ScopePlan plan{scope_, {}, trips};
    for (TileContents& contents : groupAccesses(trips)) addTile(plan, std::move(contents));
    std::ranges::stable_sort(plan.tiles, std::ranges::greater(),
                             [&](const Tile& tile) { return trafficOf(tile, plan).reuse(); });
    if (plan.tiles.size() > kMaxTiles) plan.tiles.resize(kMaxTiles);
    for (; trips == 0 || std::ranges::any_of(plan.tiles, &Tile::slides); plan.tiles.pop_back()) {
      if (!pays(plan) || !canSynchronize(plan)) break;
      const std::uint64_t bytes = budget_.usedWith(plan);
      if (bytes <= budget_.available()) return plan;
      verdict_.bytesNeeded = std::min(bytes, verdict_.bytesNeeded.value_or(bytes));
    }
    return std::nullopt;
  }

  std::vector<TileContents> groupAccesses(std::uint32_t trips) {
    std::vector<TileContents> groups;
    for (const ScopedAccess& scoped : accesses_) {
      const BufferAccess& access = *scoped.access;
      if (refused_.contains(access.instruction)) continue;
      std::optional<TileContents> contents = contentsFor(scoped, scope_.loop, trips);
      if (!contents) {
        if (trips == (scope_.loop ? 1 : 0)) note(access, "its index has no bounds that can be worked out");
        continue;
      }
      const auto recent = groups.rbegin() + static_cast<std::ptrdiff_t>(std::min(groups.size(), kMaxUnionsTried));
      const bool isWritten = writtenRoots_.contains(access.root);
      if (std::none_of(groups.rbegin(), recent,
                       [&](TileContents& known) { return unite(known, *contents, isWritten); })) {
        groups.push_back(std::move(*contents));
      }
    }
    return groups;
  }

  void addTile(ScopePlan& plan, TileContents contents) {
    Tile tile{std::move(contents)};
    tile.slides = plan.tripsPerTile > 0 && tile.contents.movesWithLoop();
    if (trafficOf(tile, plan).reuse() < std::min(options_.minReuse, 2U)) return;
    const bool isWritten = tile.contents.isWritten();
    const char* reason = (isWritten ? whyNotCopyBack : whyNotCopyIn)(kernel_, scope_, tile.contents);
    if (!reason && isWritten && tile.slides) reason = "it is written, and too large to be copied once";
    if (!reason && tile.slides && trips_ == 0 && options_.minReuse > 1 && isRowOfWindow(tile.contents, scope_.loop)) {
      reason = "it is one row of a window whose size is only known at run time";
    }
    if (reason) {
      for (const TileContents::Member& member : tile.contents.members) note(*member.access, reason);
      return;
    }
    layOut(tile, options_);
    plan.tiles.push_back(std::move(tile));
  }

  /// Works out what it takes to bring all invocations to the plan's barriers, and says whether that can be done.
  bool canSynchronize(ScopePlan& plan) {
    const Uniformity& uniformity = kernel_.uniformity;
    const Block* start = scope_.first->block();
    const bool copiesBack = std::ranges::any_of(plan.tiles, [](const Tile& tile) { return tile.contents.isWritten(); });
    plan.needsLockstep = !uniformity.isEnteredTogether(start) ||
                         (plan.tripsPerTile > 0 && !uniformity.isUniformBlock(start)) ||
                         (copiesBack && kernel_.hasReturn(scope_.interval));
    plan.needsVotes = plan.needsLockstep || kernel_.hasDivergentBranch(scope_.interval);
    const char* reason = plan.needsLockstep ? whyNotLockstep(kernel_, scope_) : nullptr;
    if (!kernel_.canBeRestructured()) reason = "the function has values that cannot pass through a phi";
    if (reason) obstacle_ = reason;
    return reason == nullptr;
  }

  /// Adds what only the rewrite needs. Fails if a region has no probe.
  bool complete(ScopePlan& plan) {
    bool isComplete = true;
    for (Tile& tile : plan.tiles) {
      const ProbeTraits probe = classifyProbe(kernel_, scope_, tile.contents);
      tile.hasUniformProbe = probe.kind == ProbeKind::Uniform && !plan.needsLockstep;
      tile.hasCostlyProbe = tile.slides && !std::ranges::all_of(probe.loads, [&](Instruction* load) {
                              return kernel_.isFixed(scope_, load);
                            });
      tile.fixedValues = fixedValuesOf(tile.contents);
      tile.rematerialization = kernel_.rematerialize(scope_, tile.fixedValues).value();
      if (probe.kind != ProbeKind::Impossible) continue;
      isComplete = false;
      for (const TileContents::Member& member : tile.contents.members) {
        refuse(*member.access, "whether it is read depends on what the scope changes");
      }
    }
    return isComplete;
  }

  static std::vector<Instruction*> fixedValuesOf(const TileContents& contents) {
    std::vector<Instruction*> values{contents.model().root};
    for (const Symbol& symbol : contents.fixedSymbols()) {
      if (symbol.kind == Symbol::Value) values.push_back(symbol.value);
    }
    return values;
  }

  void explain() {
    if (verdict_.bytesNeeded) {
      verdict_.reason = "its tiles need " + std::to_string(*verdict_.bytesNeeded) + " bytes, and " +
                        std::to_string(budget_.available()) + " are available";
    } else if (obstacle_) {
      verdict_.reason = obstacle_;
    } else if (hasLoads_) {
      verdict_.reason = "the estimated reuse is " + formatDecimal(std::floor(bestReuse_ * 10) / 10) + ", below " +
                        std::to_string(options_.minReuse);
    }
  }

  Kernel& kernel_;
  const CopyScope& scope_;
  const Budget& budget_;
  const WorkgroupCopyOptions& options_;
  std::vector<ScopedAccess> accesses_;
  InstructionSet refused_;
  InstructionSet writtenRoots_;
  /// The trips of the scope's loop; 0 if they are not a constant.
  double trips_ = 0;
  /// The scalars that the workgroup loads from the chosen buffers.
  double loads_ = 0;
  bool hasLoads_ = false;
  double bestReuse_ = 1;
  const char* obstacle_ = nullptr;
  Verdict verdict_;
};

}  // namespace

Verdict planScope(Kernel& kernel, const CopyScope& scope, bool hasInnerLoops, const Budget& budget,
                  const WorkgroupCopyOptions& options, const PromotionEngine& engine) {
  return ScopePlanner(kernel, scope, budget, options).run(hasInnerLoops, engine);
}

std::string formatDecimal(double number) {
  const auto tenths = static_cast<std::uint64_t>(std::round(std::min(number, 1e15) * 10));
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

}  // namespace spvopt::tiling

#include "passes/copy_to_workgroup/scope_planner.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/target.hpp"
#include "edit/versioning.hpp"
#include "passes/copy_to_workgroup/fast_path.hpp"
#include "passes/copy_to_workgroup/legality.hpp"
#include "passes/copy_to_workgroup/tile_layout.hpp"

namespace spvopt::tiling {
namespace {

/// A loop of run-time length is planned for this many trips. The test then asks for as few as still gain.
constexpr std::uint32_t kMaxTrips = 1024;
/// A region is compared with this many earlier ones.
constexpr std::size_t kMaxUnionsTried = 32;
/// A longer strip is left as a loop.
constexpr std::uint64_t kMaxUnrolledStrip = 1536;
/// About the instructions that copy one tile.
constexpr std::uint64_t kCopySize = 50;

/// The scalars that a tile's accesses move to and from the buffer, without and with the tile.
struct Traffic {
  double loads = 0;
  double stores = 0;
  double copied = 0;
  /// The accesses that one invocation makes.
  double runs = 0;

  double reuse() const { return (loads + stores) / copied; }
};

bool isWritten(const Tile& tile) { return tile.contents.isWritten(); }

/// Whether all invocations read the same elements, so that the whole workgroup shares each.
bool isShared(const Tile& tile) {
  return std::ranges::all_of(tile.contents.members[0].steps,
                             [](const AccessRegion::Step& step) { return step.symbol.kind == Symbol::Iteration; }) &&
         !tile.contents.model().isPhysical();
}

class ScopePlanner {
 public:
  ScopePlanner(const ScopeRequest& request, const CopyScope& scope)
      : request_(request),
        kernel_(request.kernel),
        options_(request.options),
        scope_(scope),
        refused_(kernel_.function.module()),
        writtenRoots_(kernel_.function.module()) {}

  Verdict run(bool hasInnerLoops) && {
    const Assumptions assumptions = kernel_.assumptionsBefore(scope_);
    for (const BufferAccess& access : kernel_.accessesIn(scope_.interval)) addAccess(access, assumptions);
    if (!hasCandidate_) return std::move(verdict_);
    hasRemovableExits_ = scope_.loop && findRemovableExits(kernel_, scope_);
    // The test costs the most to plan, so only the chosen plan gets one. If a tile then fails, the choice is made
    // again.
    constexpr int kMaxRounds = 4;
    for (int round = 0; round < kMaxRounds; ++round) {
      std::optional<ScopePlan> best = choose();
      if (!best) break;
      if (best->strips && best->strips->trips == 1 && hasInnerLoops) return refuseScope("it already steps by tiles");
      if (!kernel_.canBeRestructured()) return refuseScope("the function has values that cannot pass through a phi");
      settleTrips(*best);
      verdict_.hasPlannedTest = true;
      const std::vector<Obstacle> obstacles = planFastPath(kernel_, *best, request_.earlier);
      if (obstacles.empty()) return accept(std::move(*best));
      for (const auto& [tile, reason] : obstacles) {
        if (!tile) return refuseScope(reason);
        for (const TileContents::Member& member : tile->contents.members) refuse(*member.access, reason);
      }
      shortfall_ = {};
    }
    explain();
    return std::move(verdict_);
  }

 private:
  /// What kept the plans that were tried from being taken.
  struct Shortfall {
    std::optional<std::uint64_t> bytes;
    const char* obstacle = nullptr;
    double bestReuse = 1;
  };

  double invocations() const { return kernel_.size.invocations(); }
  double trips() const { return constantTrips_ > 0 ? constantTrips_ : kMaxTrips; }

  Verdict refuseScope(const char* reason) {
    verdict_.reason = reason;
    return std::move(verdict_);
  }

  Verdict accept(ScopePlan plan) {
    const std::uint64_t copies = plan.unrolledTrips + (plan.strips || !plan.test.isTrivial() ? 1 : 0);
    plan.growth += kCopySize * plan.tiles.size() + copies * codeSize();
    if (plan.growth > request_.growthLeft) return refuseScope("the module has used up its budget for growth");
    verdict_.plan = std::move(plan);
    return std::move(verdict_);
  }

  std::uint64_t codeSize() const {
    return scope_.loop ? versionedSize(*kernel_.flow, kernel_.flow->construct(scope_.loop))
                       : scope_.interval.last - scope_.interval.first;
  }

  void addAccess(const BufferAccess& access, Assumptions assumptions) {
    const ScopedAccess& scoped = accesses_.emplace_back(analyzeAccess(kernel_, scope_, access, assumptions, true));
    if (scoped.lastIteration) constantTrips_ = std::max(constantTrips_, *scoped.lastIteration + 1);
    if (access.isStore() && scoped.runs.perTrip > 0) writtenRoots_.insert(access.root);
    const Instruction& instruction = *access.instruction;
    if (!request_.engine.isChosen(*access.root)) {
      refused_.insert(&instruction);
      return;
    }
    const bool isBroadcast =
        !options_.reuseAloneDecides && kernel_.uniformity.isUniformAt(instruction.operand(0), instruction.block());
    if (!access.isStore() && !isBroadcast) {
      loads_.once += invocations() * scoped.runs.once * access.scalarCount();
      loads_.perTrip += invocations() * scoped.runs.perTrip * access.scalarCount();
    }
    if (const char* reason = whyNotCopy(kernel_, scope_, access)) return refuse(access, reason);
    if (isBroadcast)
      return refuse(access, "all invocations read the same address, which a scalar load or a broadcast serves already");
    if (!assumptions.isInvariant({Symbol::Value, 0, access.root}))
      return refuse(access, "its pointer is not the same for all invocations");
    hasCandidate_ |= !access.isStore() || scoped.runs.perTrip > 0;
  }

  void refuse(const BufferAccess& access, const char* reason) {
    if (refused_.insert(access.instruction)) note(access, reason);
  }

  /// A store that nothing reads back needs no explaining.
  void note(const BufferAccess& access, const char* reason) {
    if (!access.isStore()) verdict_.refusals.emplace_back(&access, reason);
  }

  /// Takes the smallest plan that is large enough, since long strips leave a long remainder and need more memory.
  /// One copy for the whole scope wins if it is small, or saves far more.
  std::optional<ScopePlan> choose() {
    std::optional<ScopePlan> whole = tryTiles(0);
    if (whole && bytesOf(*whole) <= target::kSmallTileBytes && servesMostLoads(*whole)) return whole;
    std::optional<ScopePlan> largest;
    for (std::uint32_t length = 1; scope_.loop && length < trips() && length <= kMaxTrips; length *= 2) {
      std::optional<ScopePlan> split = tryTiles(length);
      if (split && isLargeEnough(*split)) return whole && whole->reuse > 2 * split->reuse ? whole : split;
      if (split) largest = std::move(split);
    }
    return whole ? whole : largest;
  }

  bool servesMostLoads(const ScopePlan& plan) const {
    constexpr double kMost = 0.9;
    double served = 0;
    for (const Tile& tile : plan.tiles) served += trafficOf(tile, plan, trips()).loads;
    return served >= kMost * loads_.in(trips());
  }

  std::uint64_t bytesOf(ScopePlan& plan) const { return Budget(kernel_.function.module()).usedWith(plan); }

  /// Whether each invocation copies an element of each tile, the copies use whole cache lines, a strip repays its
  /// copy twice, and little of a constant count is left over.
  bool isLargeEnough(const ScopePlan& plan) const {
    const std::uint32_t length = plan.strips->trips;
    double scalars = 0;
    for (const Tile& tile : plan.tiles) {
      const AccessRegion& region = tile.contents.region;
      const double row =
          static_cast<double>(region.dimensions.back().extent()) * tile.contents.model().element->scalarCount();
      const bool hasShortRows = row < target::kCacheLineScalars && runsAlongRows(tile, scope_.loop);
      if (tile.slides && (region.elementCount() < invocations() || hasShortRows)) return false;
      if (tile.slides) scalars += trafficOf(tile, plan, length).loads / invocations();
    }
    return scalars >= 2 * target::kAccessesToRepayCopy && 8 * (constantTrips_ % length) <= constantTrips_;
  }

  Traffic trafficOf(const Tile& tile, const ScopePlan& plan, double trips) const {
    const TileContents& contents = tile.contents;
    Traffic traffic;
    for (const TileContents::Member& member : contents.members) {
      const double runs = member.scoped->runs.in(trips);
      (member.access->isStore() ? traffic.stores : traffic.loads) +=
          invocations() * runs * member.access->scalarCount();
      traffic.runs += runs;
    }
    const double copies = tile.slides ? std::ceil(trips / plan.strips->trips) : 1;
    const int directions = static_cast<int>(contents.isRead()) + static_cast<int>(contents.isWritten());
    traffic.copied = copies * directions * contents.region.elementCount() * contents.model().element->scalarCount();
    return traffic;
  }

  /// Returns how many times the scope's buffer traffic falls in this many trips, and the accesses that tiles serve.
  std::pair<double, double> gainOf(const ScopePlan& plan, double trips) const {
    double before = loads_.in(trips);
    double after = before;
    double runs = 0;
    for (const Tile& tile : plan.tiles) {
      const Traffic traffic = trafficOf(tile, plan, trips);
      before += traffic.stores;
      after += traffic.copied - traffic.loads;
      // One element that all invocations share is a broadcast, which no copy improves on.
      if (!tile.contents.members[0].steps.empty() || tile.slides) runs += traffic.runs;
    }
    return {runs < std::max(options_.minReuse, 1U) ? 1 : before / after, runs};
  }

  bool pays(const ScopePlan& plan, double trips) const {
    const auto [reuse, runs] = gainOf(plan, trips);
    return reuse >= options_.minReuse && runs >= (options_.reuseAloneDecides ? 1 : target::kAccessesToRepayCopy);
  }

  std::optional<ScopePlan> tryTiles(std::uint32_t length) {
    ScopePlan plan{scope_};
    if (length > 0) plan.strips = StripShape{length};
    for (TileContents& contents : groupAccesses(length)) addTile(plan, std::move(contents));
    std::ranges::stable_sort(plan.tiles, std::ranges::greater(),
                             [&](const Tile& tile) { return trafficOf(tile, plan, trips()).reuse(); });
    if (plan.tiles.size() > kMaxTiles) plan.tiles.resize(kMaxTiles);
    for (; length == 0 ? !plan.tiles.empty() : std::ranges::any_of(plan.tiles, &Tile::slides); plan.tiles.pop_back()) {
      plan.reuse = gainOf(plan, trips()).first;
      shortfall_.bestReuse = std::max(shortfall_.bestReuse, plan.reuse);
      if (plan.reuse < options_.minReuse) break;
      const char* obstacle = whyNotWorthTrying(plan);
      if (!obstacle && fits(plan)) return plan;
      if (obstacle) shortfall_.obstacle = obstacle;
    }
    return std::nullopt;
  }

  const char* whyNotWorthTrying(const ScopePlan& plan) const {
    // Only one copy before the loop can do without the count, and nothing then says that it is repaid.
    const bool needsCount = plan.strips || !options_.reuseAloneDecides || std::ranges::any_of(plan.tiles, isWritten);
    if (scope_.loop && needsCount && !hasRemovableExits_) {
      return "the invocations may leave it apart; each exit must compare ids or counters with a uniform limit";
    }
    const double tripsPerCopy = plan.strips ? plan.strips->trips : trips();
    const bool isRepaid =
        options_.reuseAloneDecides || gainOf(plan, tripsPerCopy).second >= target::kAccessesToRepayCopy;
    return isRepaid && pays(plan, trips())
               ? nullptr
               : "too few reads would repay each copy and its barriers; --workgroup-min-reuse overrules that";
  }

  /// Lays the tiles out, with skewed rows if there is room for those.
  bool fits(ScopePlan& plan) {
    const Budget& budget = request_.budget;
    std::uint64_t bytes = 0;
    for (const bool avoidsConflicts : {true, false}) {
      for (Tile& tile : plan.tiles) layOut(tile, kernel_, options_, avoidsConflicts);
      bytes = budget.usedWith(plan);
      if (bytes <= budget.available() && (options_.reuseAloneDecides || budget.keepsOccupancy(bytes, kernel_.size)))
        return true;
    }
    if (bytes > budget.available()) {
      shortfall_.bytes = std::min(bytes, shortfall_.bytes.value_or(bytes));
    } else {
      shortfall_.obstacle =
          "its tiles would leave room for too few workgroups; a larger workgroup, or --workgroup-min-reuse, lifts that";
      isLimitedByOccupancy_ = true;
    }
    return false;
  }

  void settleTrips(ScopePlan& plan) const {
    // The remainder and the edge workgroups of a shared tile would load more than all the copies do.
    // Nor may a remainder touch what other invocations are copying back.
    const bool takesRemainder =
        plan.strips && ((options_.reuseAloneDecides && std::ranges::all_of(plan.tiles, isShared)) ||
                        std::ranges::any_of(plan.tiles, isWritten));
    const std::uint32_t fewest = plan.strips && !takesRemainder ? plan.strips->trips : 1;
    plan.leastTrips = constantTrips_ > 0 ? fewest : kMaxTrips;
    while (plan.leastTrips > fewest && pays(plan, plan.leastTrips / 2.0)) plan.leastTrips /= 2;
    if (!scope_.loop) return;
    // Unrolled trips have constant offsets in the tiles, and a driver joins their loads.
    const std::uint32_t length = plan.strips ? plan.strips->trips : constantTrips_;
    const bool gains = plan.strips ? !takesRemainder : std::ranges::any_of(plan.tiles, [&](const Tile& tile) {
      return runsAlongRows(tile, scope_.loop);
    });
    if (gains && length * codeSize() <= kMaxUnrolledStrip && !hasBit(scope_.loop->control(), LoopControl::DontUnroll))
      plan.unrolledTrips = length;
    if (plan.strips) plan.strips = StripShape{length, plan.unrolledTrips > 0, takesRemainder};
  }

  std::vector<TileContents> groupAccesses(std::uint32_t length) {
    std::vector<TileContents> groups;
    for (const ScopedAccess& scoped : accesses_) {
      const BufferAccess& access = *scoped.access;
      if (refused_.contains(access.instruction)) continue;
      std::optional<TileContents> contents = contentsFor(scoped, scope_.loop, length);
      if (!contents) {
        if (length == (scope_.loop ? 1 : 0))
          note(access, "its index is not affine in ids and counters with constant bounds");
        continue;
      }
      const auto recent = groups.rbegin() + static_cast<std::ptrdiff_t>(std::min(groups.size(), kMaxUnionsTried));
      const bool atAnyCost = writtenRoots_.contains(access.root);
      if (std::none_of(groups.rbegin(), recent,
                       [&](TileContents& known) { return unite(known, *contents, atAnyCost); })) {
        groups.push_back(std::move(*contents));
      }
    }
    return groups;
  }

  void addTile(ScopePlan& plan, TileContents contents) {
    Tile tile{std::move(contents)};
    tile.slides = plan.strips && tile.contents.movesWithLoop();
    if (trafficOf(tile, plan, trips()).reuse() < std::min(options_.minReuse, 2U)) return;
    const char* reason = (isWritten(tile) ? whyNotCopyBack : whyNotCopyIn)(kernel_, scope_, tile.contents);
    if (!reason && isWritten(tile) && tile.slides) reason = "it is written, and too large to be copied once";
    if (!reason) return plan.tiles.push_back(std::move(tile));
    for (const TileContents::Member& member : tile.contents.members) note(*member.access, reason);
  }

  void explain() {
    if (shortfall_.bytes && !isLimitedByOccupancy_) {
      verdict_.bytesNeeded = shortfall_.bytes;
      verdict_.reason = "its tiles need " + std::to_string(*shortfall_.bytes) + " bytes, and " +
                        std::to_string(request_.budget.available()) + " are available";
    } else if (shortfall_.obstacle) {
      verdict_.reason = shortfall_.obstacle;
    } else if (verdict_.refusals.empty() || shortfall_.bestReuse > 1) {
      verdict_.reason = "the estimated reuse is " + formatDecimal(std::floor(shortfall_.bestReuse * 10) / 10) +
                        ", below " + std::to_string(options_.minReuse);
    }
  }

  const ScopeRequest& request_;
  Kernel& kernel_;
  const WorkgroupCopyOptions& options_;
  const CopyScope& scope_;
  std::vector<ScopedAccess> accesses_;
  InstructionSet refused_;
  InstructionSet writtenRoots_;
  /// The trips of the scope's loop; 0 if they are not a constant.
  std::uint32_t constantTrips_ = 0;
  /// The scalars that the workgroup loads, of those that a tile could save.
  Runs loads_;
  bool hasCandidate_ = false;
  bool hasRemovableExits_ = false;
  bool isLimitedByOccupancy_ = false;
  Shortfall shortfall_;
  Verdict verdict_;
};

}  // namespace

Verdict planScope(const ScopeRequest& request, const CopyScope& scope, bool hasInnerLoops) {
  return ScopePlanner(request, scope).run(hasInnerLoops);
}

std::string formatDecimal(double number) {
  const auto tenths = static_cast<std::uint64_t>(std::round(std::min(number, 1e15) * 10));
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

}  // namespace spvopt::tiling

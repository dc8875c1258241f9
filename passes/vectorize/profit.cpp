// Counts the instructions that packs would save once folding has cleaned up after them. A pack alone seldom pays, as
// its arguments must be gathered and its results extracted; it is between packs that those cancel.
#include <algorithm>
#include <numeric>

#include "analysis/all_instructions.hpp"
#include "analysis/lane_wise.hpp"
#include "ir/constants.hpp"
#include "passes/vectorize/packs.hpp"

namespace spvopt::vectorize {
namespace {

constexpr std::uint32_t kNoPack = 0xFFFFFFFF;

/// A scalar that is, or will be, a lane of a vector.
struct Home {
  /// Tells vectors apart; 0 for a scalar that is in none.
  std::uint64_t vector = 0;
  bool needsExtract = false;
  std::uint32_t lane = 0;
  std::uint32_t laneCount = 0;
  /// Its own pack, or for an extract one that reads it.
  std::uint32_t pack = kNoPack;
  /// Its uses, less those that will read the vector in its place.
  int remainingUses = 0;
};

class Ledger {
 public:
  Ledger(const Function& function, const Plan& plan)
      : homes_(function.module()),
        latestGather_(function.module()),
        group_(plan.packs.size()),
        saved_(plan.packs.size(), -1) {
    std::iota(group_.begin(), group_.end(), 0);
    homes_.reserve(function.instructionCount());
    for (std::uint32_t pack = 0; pack < plan.packs.size(); ++pack) {
      const Tuple& results = plan.packs[pack].results;
      for (std::uint32_t i = 0; i < results.size(); ++i)
        homes_[results[i]] = {pack + 1, false, i, static_cast<std::uint32_t>(results.size()), pack};
    }
    for (const Tuple& construct : plan.constructs) addConstruct(construct);
    for (std::uint32_t pack = 0; pack < plan.packs.size(); ++pack) addArguments(plan.packs[pack], pack);

    forEachUse(function, [&](const Instruction* value) {
      if (Home* home = homes_.find(value)) ++home->remainingUses;
    });
    for (const Home& home : homes_.values()) {
      if (home.remainingUses <= 0) add(home.pack, 1);
    }
  }

  bool pays(const Pack& pack) { return saved_[groupOf(homes_.get(pack.results[0]).pack)] > 0; }

 private:
  std::uint32_t groupOf(std::uint32_t pack) {
    while (group_[pack] != pack) pack = group_[pack] = group_[group_[pack]];
    return pack;
  }

  void add(std::uint32_t pack, int instructions) { saved_[groupOf(pack)] += instructions; }

  void join(std::uint32_t a, std::uint32_t b) {
    a = groupOf(a);
    b = groupOf(b);
    if (a == b) return;
    group_[a] = b;
    saved_[b] += saved_[a];
  }

  Home homeOf(const Instruction* scalar) const {
    if (const Home* home = homes_.find(scalar)) return *home;
    const std::optional<ExtractedLane> lane = extractedLane(*scalar);
    if (!lane) return {};
    return {lane->sourceHash(), lane->isNested(), lane->index, lane->vectorType->laneCount()};
  }

  void absorb(const Instruction* scalar, std::uint32_t pack) {
    Home* home = homes_.find(scalar);
    if (!home) {
      const Home found = homeOf(scalar);
      if (found.vector == 0) return;
      home = &(homes_[scalar] = found);
      home->pack = pack;
    }
    join(home->pack, pack);
    --home->remainingUses;
  }

  /// How many of the first lanes are all the lanes of one vector, in order.
  std::uint32_t wholePrefix(const Tuple& lanes) const {
    const Home first = homeOf(lanes[0]);
    for (std::uint32_t i = 0; i < first.laneCount; ++i) {
      if (i == lanes.size()) return 0;
      const Home home = i == 0 ? first : homeOf(lanes[i]);
      if (home.vector != first.vector || home.lane != i) return 0;
    }
    return first.laneCount;
  }

  /// Whether one shuffle could gather them.
  bool haveTwoSources(const Tuple& lanes) const {
    InplaceVector<std::uint64_t, Tuple::capacity()> sources;
    for (const Instruction* lane : lanes) {
      const std::uint64_t source = homeOf(lane).vector;
      if (source == 0 && !isConstant(lane)) return false;
      if (std::ranges::find(sources, source) == sources.end()) sources.push_back(source);
    }
    return sources.size() <= 2;
  }

  /// Value numbering will share equal gathers. Those that start with one lane are few, and only the latest count.
  bool isFirstGather(const Tuple& lanes) {
    constexpr int kLongestSearch = 16;
    const Instruction* key = *std::ranges::find_if_not(lanes, isConstant);
    std::uint32_t& latest = latestGather_[key];
    std::uint32_t at = latest;
    for (int step = 0; at != 0 && step < kLongestSearch; ++step, at = gathers_[at - 1].earlier) {
      if (std::ranges::equal(*gathers_[at - 1].lanes, lanes)) return false;
    }
    gathers_.push_back({&lanes, latest});
    latest = static_cast<std::uint32_t>(gathers_.size());
    return true;
  }

  /// Returns the instructions that it takes to have `lanes` as a vector.
  int gather(const Tuple& lanes, std::uint32_t pack) {
    if (std::ranges::all_of(lanes, isConstant)) return 0;
    const std::uint32_t whole = wholePrefix(lanes);
    const std::uint32_t absorbed = whole == lanes.size() || haveTwoSources(lanes) ? lanes.size() : whole;
    for (std::uint32_t i = 0; i < absorbed; ++i) absorb(lanes[i], pack);
    if (!isFirstGather(lanes)) return 0;
    return (whole == lanes.size() ? 0 : 1) + (homeOf(lanes[0]).needsExtract ? 1 : 0);
  }

  void addConstruct(const Tuple& lanes) {
    for (const Instruction* lane : lanes) {
      const std::uint32_t pack = homeOf(lane).pack;
      if (pack == kNoPack) continue;
      add(pack, 1 - gather(lanes, pack));
      return;
    }
  }

  void addArguments(const Pack& pack, std::uint32_t number) {
    // OpVectorTimesScalar takes one argument as it is.
    bool takesScalar = pack.results[0]->is(Op::FMul);
    for (const Tuple& argument : pack.arguments) {
      if (takesScalar && std::ranges::count(argument, argument[0]) == std::ssize(argument)) {
        takesScalar = false;
      } else {
        add(number, -gather(argument, number));
      }
    }
  }

  InstructionMap<Home> homes_;
  // A list for each first lane. Links count from 1.
  struct Gather {
    const Tuple* lanes;
    std::uint32_t earlier;
  };
  std::vector<Gather> gathers_;
  InstructionMap<std::uint32_t> latestGather_;
  std::vector<std::uint32_t> group_;
  /// By group.
  std::vector<int> saved_;
};

}  // namespace

void dropUnprofitable(const Function& function, Plan& plan) {
  if (plan.packs.empty()) return;
  Ledger ledger(function, plan);
  std::erase_if(plan.packs, [&](const Pack& pack) { return !ledger.pays(pack); });
}

}  // namespace spvopt::vectorize

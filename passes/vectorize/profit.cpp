// The cost model counts the instructions that packs would save once folding has cleaned up after them. A pack alone
// seldom pays, as its arguments must be gathered and its results extracted. Those cancel between packs, so each
// connected group of packs is kept or dropped as a whole.
#include <algorithm>
#include <memory_resource>
#include <numeric>
#include <unordered_set>

#include "analysis/all_instructions.hpp"
#include "analysis/lane_wise.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"
#include "passes/vectorize/packs.hpp"

namespace spvopt::vectorize {
namespace {

constexpr std::uint32_t kNoPack = 0xFFFFFFFF;

/// A scalar that is, or will be, a lane of a vector.
struct Lane {
  LanePosition position;
  /// The vector must first be extracted from a matrix or an aggregate.
  bool isNested = false;
  /// The pack that computes the scalar or, for an extract, a pack that reads it.
  std::uint32_t pack = kNoPack;
  /// The scalar's uses, less those that will read the vector instead.
  int remainingUses = 0;
};

struct EqualTuples {
  bool operator()(const Tuple& a, const Tuple& b) const { return std::ranges::equal(a, b); }
};

struct HashTuple {
  std::size_t operator()(const Tuple& lanes) const {
    std::uint64_t hash = 0;
    for (const Instruction* lane : lanes) hash = mixHash(hash, lane->index());
    return hash;
  }
};

class CostModel {
 public:
  CostModel(const Function& function, const Plan& plan)
      : lanes_(function.module()), parent_(plan.packs.size()), saved_(plan.packs.size(), -1) {
    std::iota(parent_.begin(), parent_.end(), 0);
    lanes_.reserve(function.instructionCount());
    gathered_.reserve(plan.constructs.size() + plan.packs.size() * Arguments::capacity());
    for (std::uint32_t pack = 0; pack < plan.packs.size(); ++pack) {
      const Tuple& results = plan.packs[pack].results;
      for (std::uint32_t i = 0; i < results.size(); ++i)
        lanes_[results[i]] = {{pack + 1, i, static_cast<std::uint32_t>(results.size())}, false, pack};
    }
    for (const Tuple& construct : plan.constructs) addConstruct(construct);
    for (std::uint32_t pack = 0; pack < plan.packs.size(); ++pack) addArguments(plan.packs[pack], pack);

    forEachUse(function, [&](const Instruction* value) {
      if (Lane* lane = lanes_.find(value)) ++lane->remainingUses;
    });
    for (const Lane& lane : lanes_.values()) {
      if (lane.remainingUses <= 0) addSaving(lane.pack, 1);
    }
  }

  bool pays(const Pack& pack) { return saved_[groupOf(lanes_.get(pack.results[0]).pack)] > 0; }

 private:
  std::uint32_t groupOf(std::uint32_t pack) {
    while (parent_[pack] != pack) pack = parent_[pack] = parent_[parent_[pack]];
    return pack;
  }

  void addSaving(std::uint32_t pack, int instructions) { saved_[groupOf(pack)] += instructions; }

  void unite(std::uint32_t a, std::uint32_t b) {
    a = groupOf(a);
    b = groupOf(b);
    if (a == b) return;
    parent_[a] = b;
    saved_[b] += saved_[a];
  }

  Lane laneOf(const Instruction* scalar) const {
    if (const Lane* lane = lanes_.find(scalar)) return *lane;
    const std::optional<ExtractedLane> lane = extractedLane(*scalar);
    if (!lane) return {};
    return {lane->position(), lane->isNested()};
  }

  /// Notes that `pack` reads the vector that holds `scalar`, and no longer the scalar itself.
  void replaceUse(const Instruction* scalar, std::uint32_t pack) {
    Lane* lane = lanes_.find(scalar);
    if (!lane) {
      const Lane found = laneOf(scalar);
      if (found.position.vector == 0) return;
      lane = &(lanes_[scalar] = found);
      lane->pack = pack;
    }
    unite(lane->pack, pack);
    --lane->remainingUses;
  }

  /// Whether one shuffle could gather the lanes.
  bool fitOneShuffle(const Tuple& lanes) const {
    InplaceVector<std::uint64_t, Tuple::capacity()> sources;
    for (const Instruction* lane : lanes) {
      const std::uint64_t source = laneOf(lane).position.vector;
      if (source == 0 && !isConstant(lane)) return false;
      if (std::ranges::find(sources, source) == sources.end()) sources.push_back(source);
    }
    return sources.size() <= 2;
  }

  /// Notes that `pack` needs `lanes` as a vector, and returns how many instructions that adds.
  int addGather(const Tuple& lanes, std::uint32_t pack) {
    if (std::ranges::all_of(lanes, isConstant)) return 0;
    const std::uint32_t whole =
        wholeVectorPrefix(lanes, [&](const Instruction* lane) { return laneOf(lane).position; });
    const std::uint32_t replaced = whole == lanes.size() || fitOneShuffle(lanes) ? lanes.size() : whole;
    for (std::uint32_t i = 0; i < replaced; ++i) replaceUse(lanes[i], pack);
    if (!gathered_.insert(lanes).second) return 0;
    return (whole == lanes.size() ? 0 : 1) + (laneOf(lanes[0]).isNested ? 1 : 0);
  }

  void addConstruct(const Tuple& lanes) {
    for (const Instruction* lane : lanes) {
      const std::uint32_t pack = laneOf(lane).pack;
      if (pack == kNoPack) continue;
      addSaving(pack, 1 - addGather(lanes, pack));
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
        addSaving(number, -addGather(argument, number));
      }
    }
  }

  InstructionMap<Lane> lanes_;
  std::pmr::monotonic_buffer_resource arena_;
  /// Value numbering will merge equal gathers, so each is paid for once.
  std::pmr::unordered_set<Tuple, HashTuple, EqualTuples> gathered_{&arena_};
  /// A union-find forest of the packs.
  std::vector<std::uint32_t> parent_;
  /// The instructions that each group saves, kept at its root.
  std::vector<int> saved_;
};

}  // namespace

void dropUnprofitable(const Function& function, Plan& plan) {
  if (plan.packs.empty()) return;
  CostModel costs(function, plan);
  std::erase_if(plan.packs, [&](const Pack& pack) { return !costs.pays(pack); });
}

}  // namespace spvopt::vectorize

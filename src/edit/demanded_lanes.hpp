#pragma once

#include "analysis/lane_wise.hpp"
#include "edit/fold/lanes.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// A bit for each lane or member. A value that has none, or too many, is live as a whole or not at all.
using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};
inline constexpr std::uint32_t kMaxMaskedLanes = 32;

inline bool hasLanes(const Instruction* value) {
  return value->type()->memberCount() > 0 && value->type()->memberCount() <= kMaxMaskedLanes &&
         value->type()->allowsPhi();
}

inline LaneMask laneBit(std::uint32_t lane) { return lane < kMaxMaskedLanes ? LaneMask{1} << lane : kAllLanes; }

/// Whether `value` builds a composite from parts in a way that could leave a part unread.
inline bool buildsComposite(const Instruction* value) {
  if (!hasLanes(value)) return false;
  return value->type()->isVector() ? fold::movesLanes(*value) : value->is(Op::CompositeInsert, Op::CompositeConstruct);
}

/// Whether each lane of `value` depends only on the same lane of its vector operands.
inline bool keepsLanes(const Instruction& value) {
  return value.is(Op::Phi, Op::CopyObject, Op::VectorTimesScalar) || isLaneWise(value);
}

/// Demanded-elements analysis: a snapshot of the lanes and members of each value that some effect depends on.
class DemandedLanes {
 public:
  /// A store that is taken to need only some lanes of `value`.
  struct PartialStore {
    Instruction* store;
    Instruction* value;
    LaneMask lanes;
  };

  explicit DemandedLanes(const Function& function, std::span<const PartialStore> partialStores = {});

  /// Returns 0 for a dead value, and for one that stands in no block.
  LaneMask operator[](const Instruction* value) const { return live_.get(value); }

 private:
  void demand(const Instruction* value, LaneMask lanes);
  void demandOperands(const Instruction& user, LaneMask lanes);
  void demandParts(const Instruction& user, LaneMask lanes);

  InstructionMap<LaneMask> live_;
  std::vector<const Instruction*> worklist_;
};

}  // namespace spvopt

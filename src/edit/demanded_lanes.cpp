#include "edit/demanded_lanes.hpp"

#include "analysis/all_instructions.hpp"
#include "ir/effects.hpp"

namespace spvopt {

DemandedLanes::DemandedLanes(const Function& function, std::span<const PartialStore> partialStores)
    : live_(function.module()) {
  worklist_.reserve(function.instructionCount());
  for (const auto& [store, value, lanes] : partialStores) {
    live_[store] = kAllLanes;
    demand(store->operand(0), kAllLanes);
    demand(value, lanes);
  }
  forEachInstruction(function, [&](const Instruction* instruction) {
    if (!isDeletable(*instruction)) demand(instruction, kAllLanes);
  });
  while (!worklist_.empty()) {
    const Instruction* instruction = worklist_.back();
    worklist_.pop_back();
    demandOperands(*instruction, live_.get(instruction));
  }
}

void DemandedLanes::demand(const Instruction* value, LaneMask lanes) {
  if (!value->block() || lanes == 0) return;
  if (!hasLanes(value)) lanes = kAllLanes;
  LaneMask& live = live_[value];
  if ((lanes & ~live) == 0) return;
  live |= lanes;
  worklist_.push_back(value);
}

void DemandedLanes::demandOperands(const Instruction& user, LaneMask lanes) {
  if (user.is(Op::CompositeExtract)) {
    demand(user.operand(0), laneBit(user.literal(1)));
  } else if (buildsComposite(&user)) {
    demandParts(user, lanes);
  } else if (user.is(Op::VectorTimesMatrix, Op::MatrixTimesMatrix)) {
    demand(user.operand(0), kAllLanes);
    demand(user.operand(1), lanes);
  } else {
    if (lanes != kAllLanes && !keepsLanes(user)) lanes = kAllLanes;
    for (const Instruction* value : user.values()) demand(value, lanes);
  }
}

void DemandedLanes::demandParts(const Instruction& user, LaneMask lanes) {
  for (std::uint32_t i = 0; i < user.type()->memberCount(); ++i) {
    if ((lanes & laneBit(i)) == 0) continue;
    if (user.type()->isVector()) {
      const fold::Lane source = fold::sourceOfLane(user, i);
      if (source.scalar) demand(source.scalar, kAllLanes);
      if (source.vector) demand(source.vector, laneBit(source.index));
    } else if (user.is(Op::CompositeConstruct)) {
      demand(user.operand(i), kAllLanes);
    } else {
      if (user.literal(2) == i) demand(user.operand(0), kAllLanes);
      if (user.literal(2) != i || user.operandCount() > 3) demand(user.operand(1), laneBit(i));
    }
  }
}

}  // namespace spvopt

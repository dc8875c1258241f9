// Demanded-elements analysis: removes the work for vector lanes and aggregate members that nothing reads.
//
// Dead-code elimination sees a composite as one value, and folding cannot look through phis or arithmetic. This pass
// tracks liveness by lane, from the effects backward, and cuts the uses that feed only dead lanes.
//
//   v.w = expensive();                 v = v * scale;
//   v = v * scale;            =>       out = v.x;
//   out = v.x;

#include "analysis/all_instructions.hpp"
#include "analysis/lane_wise.hpp"
#include "edit/fold/lanes.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/side_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// A bit for each lane or member. A value that has none, or too many, is live as a whole or not at all.
using LaneMask = std::uint32_t;
constexpr LaneMask kAllLanes = ~LaneMask{0};
constexpr std::uint32_t kMaxLanes = 32;
constexpr int kMaxSearchSteps = 16;

bool hasLanes(const Instruction* value) {
  return value->type()->memberCount() > 0 && value->type()->memberCount() <= kMaxLanes && value->type()->allowsPhi();
}

LaneMask laneBit(std::uint32_t lane) { return lane < kMaxLanes ? LaneMask{1} << lane : kAllLanes; }

/// Whether `value` builds a composite from parts in a way that could leave a part unread.
bool buildsComposite(const Instruction* value) {
  if (!hasLanes(value)) return false;
  return value->type()->isVector() ? fold::movesLanes(*value) : value->is(Op::CompositeInsert, Op::CompositeConstruct);
}

/// Whether each lane of `value` depends only on the same lane of its vector operands.
bool keepsLanes(const Instruction& value) {
  return value.is(Op::Phi, Op::CopyObject, Op::VectorTimesScalar) || isLaneWise(value);
}

/// Whether the lanes of `value` may be those of a composite that was built from parts. A long search answers yes.
bool mayComeFromParts(const Instruction* value, int& stepsLeft) {
  if (!value->block() || !hasLanes(value)) return false;
  if (--stepsLeft < 0 || buildsComposite(value)) return true;
  if (value->is(Op::VectorTimesMatrix, Op::MatrixTimesMatrix)) return mayComeFromParts(value->operand(1), stepsLeft);
  if (!keepsLanes(*value)) return false;
  for (const Instruction* operand : value->values()) {
    if (mayComeFromParts(operand, stepsLeft)) return true;
  }
  return false;
}

/// Most functions have no such user, and are spared the analysis.
bool mayLeavePartsUnread(const Instruction& user) {
  if (!user.is(Op::CompositeExtract, Op::CompositeInsert, Op::VectorShuffle)) return false;
  for (const Instruction* value : user.values(user.is(Op::CompositeInsert) ? 1 : 0)) {
    if (int stepsLeft = kMaxSearchSteps; mayComeFromParts(value, stepsLeft)) return true;
  }
  return false;
}

class DeadLanes {
 public:
  explicit DeadLanes(Function& function) : function_(function), live_(function.module()) {}

  bool run() {
    bool isWorthAnalyzing = false;
    forEachInstruction(function_, [&](Instruction* instruction) {
      isWorthAnalyzing = isWorthAnalyzing || mayLeavePartsUnread(*instruction);
    });
    if (!isWorthAnalyzing) return false;

    std::vector<Instruction*> composites;
    worklist_.reserve(function_.instructionCount());
    forEachInstruction(function_, [&](Instruction* instruction) {
      if (buildsComposite(instruction)) composites.push_back(instruction);
      if (!isDeletable(*instruction)) demand(instruction, kAllLanes);
    });
    while (!worklist_.empty()) {
      const Instruction* instruction = worklist_.back();
      worklist_.pop_back();
      demandOperands(*instruction, live_.get(instruction));
    }

    bool changed = false;
    for (Instruction* instruction : composites) changed |= undefineDeadOperands(instruction);
    for (Instruction* instruction : composites) changed |= bypassIfRedundant(instruction);
    return changed;
  }

 private:
  void demand(const Instruction* value, LaneMask lanes) {
    if (!value->block() || lanes == 0) return;
    if (!hasLanes(value)) lanes = kAllLanes;
    LaneMask& live = live_[value];
    if ((lanes & ~live) == 0) return;
    live |= lanes;
    worklist_.push_back(value);
  }

  void demandOperands(const Instruction& user, LaneMask lanes) {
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

  void demandParts(const Instruction& user, LaneMask lanes) {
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

  bool undefineDeadOperands(Instruction* user) {
    if (!live_.contains(user)) return false;
    bool changed = false;
    for (std::uint32_t i = 0; i < user->operandCount() && !user->operands()[i].isLiteral(); ++i) {
      const Instruction* value = user->operand(i);
      if (!value->block() || live_.contains(value)) continue;
      user->setOperand(i, undefValue(function_.module(), value->type()));
      changed = true;
    }
    return changed;
  }

  /// An insert or a shuffle that moves none of its live lanes is replaced by the value that it starts from.
  bool bypassIfRedundant(Instruction* user) {
    const LaneMask lanes = live_.get(user);
    if (lanes == 0 || user->is(Op::CompositeConstruct)) return false;
    Instruction* base = user->operand(user->is(Op::CompositeInsert) ? 1 : 0);
    if (base == user || base->type() != user->type() || user->hasDecoration(Decoration::NonUniform)) return false;
    for (std::uint32_t i = 0; i < user->type()->memberCount(); ++i) {
      const bool moved = user->is(Op::CompositeInsert) ? user->literal(2) == i : user->literal(2 + i) != i;
      if (moved && (lanes & laneBit(i)) != 0) return false;
    }
    user->replaceWith(base);
    return true;
  }

  Function& function_;
  InstructionMap<LaneMask> live_;
  std::vector<const Instruction*> worklist_;
};

}  // namespace

bool removeDeadLanes(Function& function, PassContext& /*context*/) { return DeadLanes(function).run(); }

}  // namespace spvopt

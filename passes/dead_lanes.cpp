// Demanded-elements analysis: removes the work for vector lanes and aggregate members that nothing reads.
//
// Dead-code elimination sees a composite as one value, and folding cannot look through phis or arithmetic. This pass
// tracks liveness by lane, from the effects backward, and cuts the uses that feed only dead lanes.
//
//   v.w = expensive();                 v = v * scale;
//   v = v * scale;            =>       out = v.x;
//   out = v.x;

#include "analysis/all_instructions.hpp"
#include "edit/demanded_lanes.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

constexpr int kMaxSearchSteps = 16;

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
  explicit DeadLanes(Function& function) : function_(function), live_(function) {}

  bool run() {
    std::vector<Instruction*> composites;
    forEachInstruction(function_, [&](Instruction* instruction) {
      if (buildsComposite(instruction)) composites.push_back(instruction);
    });
    bool changed = false;
    for (Instruction* instruction : composites) changed |= undefineDeadOperands(instruction);
    for (Instruction* instruction : composites) changed |= bypassIfRedundant(instruction);
    return changed;
  }

 private:
  bool undefineDeadOperands(Instruction* user) {
    if (live_[user] == 0) return false;
    bool changed = false;
    for (std::uint32_t i = 0; i < user->operandCount() && !user->operands()[i].isLiteral(); ++i) {
      const Instruction* value = user->operand(i);
      if (!value->block() || live_[value] != 0) continue;
      user->setOperand(i, undefValue(function_.module(), value->type()));
      changed = true;
    }
    return changed;
  }

  /// An insert or a shuffle that moves none of its live lanes is replaced by the value that it starts from.
  bool bypassIfRedundant(Instruction* user) {
    const LaneMask lanes = live_[user];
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
  DemandedLanes live_;
};

}  // namespace

bool removeDeadLanes(Function& function, PassContext& /*context*/) {
  bool isWorthAnalyzing = false;
  forEachInstruction(function, [&](Instruction* instruction) {
    isWorthAnalyzing = isWorthAnalyzing || mayLeavePartsUnread(*instruction);
  });
  return isWorthAnalyzing && DeadLanes(function).run();
}

}  // namespace spvopt

// mem2reg: SSA construction for local variables, with scalar replacement of aggregates (SROA) for constant indices.
//
// Front ends keep every variable in memory, which hides its values from the other passes. Promoting one variable at a
// time is quadratic, so all go together: LocalAccesses classifies their uses, SlotLayout splits them into SSA
// variables, and ReachingDefinitions places phis and renames (Cytron et al.). Only then is the code edited.
//
//   %v = OpVariable %p_pair Function
//   %first = OpAccessChain %p_u32 %v %0
//   OpStore %first %x                           =>     %z = OpIAdd %u32 %x %1
//   %y = OpLoad %u32 %first
//   %z = OpIAdd %u32 %y %1

#include "edit/composites.hpp"
#include "edit/dead_code.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/constants.hpp"
#include "passes/mem2reg/promotion.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Each round takes linear time and removes one level of pointers to pointers, or of indices read from local arrays.
constexpr int kMaxRounds = 16;

bool hasConstantIndices(const Instruction& chain) {
  for (const Instruction* index : chain.values(1)) {
    if (!isConstant(index)) return false;
  }
  return true;
}

/// Replaces each extract of a pointer or an image with the value that was put into the aggregate.
void forwardHandles(const Function& function) {
  for (const Block* block : function.blocks()) {
    for (Instruction* extract : block->instructions()) {
      if (!extract->is(Op::CompositeExtract) || extract->type()->allowsPhi()) continue;
      Instruction* value = extract->operand(0);
      for (std::uint32_t i = 1; value && i < extract->operandCount(); ++i) {
        value = findMember(function.module(), value, extract->literal(i));
      }
      if (value) extract->replaceWith(value);
    }
  }
}

struct Round {
  bool promoted = false;
  bool movedHandles = false;
  bool uncoveredIndex = false;
};

Round promoteOnce(Function& function) {
  LocalAccesses locals(function);
  Round round;
  if (locals.variables.empty()) return round;
  promoteLocals(function, locals);
  for (const LocalAccesses::Variable& variable : locals.variables) {
    round.promoted |= variable.isPromotable;
    round.movedHandles |= variable.isPromotable && !locals.parts[variable.root].type->allowsPhi();
  }
  for (const Instruction* chain : locals.dynamicChains) round.uncoveredIndex |= hasConstantIndices(*chain);
  return round;
}

}  // namespace

bool mem2reg(Function& function, PassContext& /*context*/) {
  bool changed = false;
  for (int i = 0; i < kMaxRounds; ++i) {
    const Round round = promoteOnce(function);
    changed |= round.promoted;
    if (round.movedHandles) {
      forwardHandles(function);
      removeDeadInstructions(function);
      repairSsa(function);
    } else if (!round.uncoveredIndex) {
      break;
    }
  }
  return changed;
}

}  // namespace spvopt

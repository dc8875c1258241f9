// Promotion of local variables to SSA values.
//
// Front ends keep every variable and temporary in memory, and no other pass sees through that. A scan of the function
// for each variable is quadratic, so all variables go together: one sweep classifies their uses (LocalAccesses), one
// placement and one renaming walk serve all their slots (ReachingDefinitions), and only then is anything edited.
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

/// Each round is linear. More are only needed for pointers to pointers, or indices read from arrays, this deep.
constexpr int kMostRounds = 16;

bool hasConstantIndices(const Instruction& chain) {
  for (const Instruction* index : chain.values(1)) {
    if (!isConstant(index)) return false;
  }
  return true;
}

/// Takes pointers and images out of the aggregates that carried them through promoted variables.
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
  for (int i = 0; i < kMostRounds; ++i) {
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

#include "analysis/unrolling_gain.hpp"

#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

bool isInnerLoopPhi(const ControlFlow& flow, const Loop& loop, const Instruction& value) {
  return value.is(Op::Phi) && value.block()->isLoopHeader() && value.block() != loop.header &&
         flow.contains(loop.header, value.block());
}

/// Whether `user` becomes simpler if an operand of it becomes a constant.
bool gainsFromConstant(const ControlFlow& flow, const Loop& loop, const Instruction& user) {
  if (user.isAccessChain() || opClass(user.op()) == OpClass::Image || isInnerLoopPhi(flow, loop, user)) return true;
  if (user.is(Op::BranchConditional, Op::Switch, Op::VectorExtractDynamic, Op::VectorInsertDynamic, Op::FunctionCall))
    return true;
  if (!user.type()->isBool()) return false;
  for (const Instruction* value : user.values()) {
    if (isInnerLoopPhi(flow, loop, *value)) return true;
  }
  return false;
}

}  // namespace

bool unrollingFoldsCode(const ControlFlow& flow, const Loop& loop, const Instruction& test) {
  InstructionSet known(loop.header->function()->module());
  for (const InductionVariable& counter : loop.inductionVariables) {
    if (isConstant(counter.start) && isConstant(counter.step)) known.insert(counter.phi);
  }
  for (const Block* block : flow.construct(loop.header)) {
    for (const Instruction* user : block->instructions()) {
      bool hasKnown = false;
      bool hasUnknown = false;
      for (const Instruction* value : user->values()) {
        hasKnown |= known.contains(value);
        hasUnknown |= !known.contains(value) && !isConstant(value) && !value->is(Op::ExtInstImport);
      }
      if (!hasKnown || user == &test) continue;
      if (gainsFromConstant(flow, loop, *user)) return true;
      if (!hasUnknown && isMergeable(*user)) known.insert(user);
    }
  }
  return false;
}

}  // namespace spvopt

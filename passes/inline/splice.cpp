#include "passes/inline/splice.hpp"

#include "edit/builder.hpp"
#include "edit/debug_info.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// Ties a function to its description, and would tie the caller to it too.
bool isFunctionDefinition(const Instruction& instruction) { return instruction.isDebug(DebugOp::FunctionDefinition); }

}  // namespace

void Splicer::splice(Instruction* call, Function& callee, Body body, bool isInLoop) {
  if (call->operandCount() != callee.parameters().size() + 1) call->fail("has the wrong number of arguments");
  cloner_.clear();
  body_ = body;
  for (std::size_t i = 0; i < callee.parameters().size(); ++i) {
    Instruction* parameter = callee.parameters()[i];
    Instruction* argument = call->operand(i + 1);
    if (parameter->hasDecoration(Decoration::NonUniform) && argument->block()) {
      caller_.module().decorateOnce(argument, Decoration::NonUniform);
    }
    body == Body::Move ? parameter->replaceWith(argument) : cloner_.map(parameter, argument);
  }
  hoistVariables(call, callee, isInLoop);
  Instruction* result = returnsFromEntry(callee) ? spliceBlock(call, *callee.entry()) : spliceBlocks(call, callee);
  if (call->type()->isVoid()) return call->erase();
  call->replaceWith(result ? result : undefValue(caller_.module(), call->type()));
}

void Splicer::hoistVariables(Instruction* call, const Function& callee, bool isInLoop) {
  Module& module = caller_.module();
  for (Instruction* original : callee.entry()->instructions()) {
    if (!original->isVariable()) break;
    Instruction* variable = take(original);
    caller_.entry()->prepend(variable);
    if (!isInLoop) continue;
    // Each trip starts afresh. Saying so even without an initializer spares mem2reg a phi in the loop's header.
    Type* type = variable->is(Op::Variable) ? variable->type()->pointee() : variable->typeOperand(1);
    if (Instruction* initializer = initializerOf(*variable)) {
      Builder(call).store(variable, initializer);
      variable->truncateOperands(initializerPosition(*variable));
    } else if (type->allowsPhi() && !type->isArray()) {
      Builder(call).store(variable, undefValue(module, type));
    }
  }
}

Instruction* Splicer::spliceBlock(Instruction* call, const Block& body) {
  InlinedLocations locations(caller_.module(), call->location());
  for (Instruction* original : body.allInstructions()) {
    if (original->isVariable() || original->isTerminator() || isFunctionDefinition(*original)) continue;
    Instruction* inlined = take(original);
    inlined->setLocation(locations[original->location()]);
    inlined->moveBefore(call);
  }
  return body.terminator()->is(Op::ReturnValue) ? cloner_[body.terminator()->operand(0)] : nullptr;
}

Instruction* Splicer::spliceBlocks(Instruction* call, Function& callee) {
  Module& module = caller_.module();
  Block* head = call->block();
  // The back edge of a one-block loop gets a block of its own, so that the callee joins the body.
  if (head->continueTarget() == head) splitter_.splitBefore(head->terminator());
  Block* tail = splitter_.splitBefore(call);
  const auto flow = controlFlowOf(callee);
  body_ == Body::Move ? caller_.takeBlocksOf(callee) : cloner_.cloneBlocks(flow->layout());
  head->terminator()->setOperand(0, cloner_[flow->layout().front()]);

  InlinedLocations locations(module, call->location());
  Instruction* result = nullptr;
  for (Block* original : flow->layout()) {
    for (Instruction* inlined : cloner_[original]->allInstructions()) {
      inlined->setLocation(locations[inlined->location()]);
      if (isFunctionDefinition(*inlined)) inlined->erase();
      if (inlined->is(Op::ReturnValue)) result = inlined->operand(0);
      if (inlined->is(Op::Return, Op::ReturnValue)) module.rewrite(inlined, Op::Branch, {tail});
    }
  }
  hasSplit_ = true;
  return result;
}

// Splitting may have parted an OpSampledImage from its uses.
void Splicer::finish() {
  splitter_.finish();
  if (!hasSplit_) return;
  for (const Block* block : caller_.blocks()) {
    for (const Instruction* instruction : block->instructions()) {
      if (isSameBlockOnly(*instruction)) return repairSsa(caller_);
    }
  }
}

}  // namespace spvopt

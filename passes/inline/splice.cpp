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

void Splicer::splice(Instruction* call, const Function& callee, bool isInLoop) {
  if (call->operandCount() != callee.parameters().size() + 1) call->fail("has the wrong number of arguments");
  cloner_.clear();
  for (std::size_t i = 0; i < callee.parameters().size(); ++i) {
    const Instruction* parameter = callee.parameters()[i];
    Instruction* argument = call->operand(i + 1);
    if (parameter->hasDecoration(Decoration::NonUniform) && argument->block()) {
      caller_.module().decorateOnce(argument, Decoration::NonUniform);
    }
    cloner_.map(parameter, argument);
  }
  hoistVariables(call, callee, isInLoop);
  const bool isOneBlock = callee.entry()->terminator()->is(Op::Return, Op::ReturnValue);
  Instruction* result = isOneBlock ? spliceBlock(call, *callee.entry()) : spliceBlocks(call, callee);
  if (call->type()->isVoid()) return call->erase();
  call->replaceWith(result ? result : undefValue(caller_.module(), call->type()));
}

void Splicer::hoistVariables(Instruction* call, const Function& callee, bool isInLoop) {
  Module& module = caller_.module();
  for (const Instruction* original : callee.entry()->instructions()) {
    if (!original->isVariable()) break;
    Instruction* variable = cloner_.clone(original);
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
  for (const Instruction* original : body.allInstructions()) {
    if (original->isVariable() || original->isTerminator() || isFunctionDefinition(*original)) continue;
    Instruction* copy = cloner_.clone(original);
    copy->setLocation(locations[original->location()]);
    copy->moveBefore(call);
  }
  return body.terminator()->is(Op::ReturnValue) ? cloner_[body.terminator()->operand(0)] : nullptr;
}

Instruction* Splicer::spliceBlocks(Instruction* call, const Function& callee) {
  Module& module = caller_.module();
  Block* head = call->block();
  // The back edge of a one-block loop gets a block of its own, so that the callee joins the body.
  if (head->continueTarget() == head) splitter_.splitBefore(head->terminator());
  Block* tail = splitter_.splitBefore(call);
  const auto flow = controlFlowOf(callee);
  cloner_.cloneBlocks(flow->layout());
  head->terminator()->setOperand(0, cloner_[callee.entry()]);

  InlinedLocations locations(module, call->location());
  Instruction* result = nullptr;
  for (Block* original : flow->layout()) {
    for (Instruction* copy : cloner_[original]->allInstructions()) {
      copy->setLocation(locations[copy->location()]);
      if (isFunctionDefinition(*copy)) copy->erase();
      if (copy->is(Op::ReturnValue)) result = copy->operand(0);
      if (copy->is(Op::Return, Op::ReturnValue)) module.rewrite(copy, Op::Branch, {tail});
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

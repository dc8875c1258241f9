#include "passes/storage/global_uses.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/control_flow.hpp"
#include "analysis/pointer_path.hpp"
#include "ir/opcodes.hpp"

namespace spvopt {
namespace {

bool takesAnyStorageClass(const Instruction& user, std::uint32_t operand) {
  if (user.is(Op::Load, Op::CopyMemory) || derivesPointer(user)) return true;
  return user.is(Op::Store) ? operand == 0 : user.glslOp() == Glsl::Modf || user.glslOp() == Glsl::Frexp;
}

}  // namespace

GlobalUses::GlobalUses(const Module& module, std::span<Instruction* const> variables)
    : pointers_(module), lastCalls_(module), soleEntryPoints_(module) {
  for (Instruction* variable : variables) {
    pointers_[variable] = static_cast<std::uint32_t>(variables_.size());
    variables_.push_back({variable});
  }
  for (const Instruction* global : module.globals()) {
    for (const Instruction* value : global->values()) {
      const std::uint32_t* index = pointers_.find(value);
      if (index && global->isDebug(DebugOp::GlobalVariable)) variables_[*index].debugInfo = global;
      if (index && !global->isDebug()) variables_[*index].escape = global;
    }
  }

  const CallGraph calls(module);
  for (const Instruction* entryPoint : module.entryPoints()) {
    const Function* function = entryPoint->operand(1)->asFunction();
    if (calls.callCount(function) == 0 && !isExported(*function)) soleEntryPoints_[function] = function;
  }
  for (auto at = calls.bottomUp().rbegin(); at != calls.bottomUp().rend(); ++at) {
    Function* function = *at;
    scanFunction(*function);
    const Instruction* call = lastCalls_.get(function);
    if (!call || calls.isRoot(function) || calls.callCount(function) != 1) continue;
    const Function* caller = call->block()->function();
    if (!controlFlowOf(*caller)->loopOf(call->block())) soleEntryPoints_[function] = soleEntryPoints_.get(caller);
  }
}

void GlobalUses::scanFunction(Function& function) {
  std::vector<Instruction*> pointerPhis;  // Only a phi can use a pointer that is defined later in the scan.
  for (const Block* block : function.blocks()) {
    for (Instruction* user : block->instructions()) {
      if (!mayTakeAddress(user->op())) continue;
      if (user->is(Op::FunctionCall)) lastCalls_[user->operand(0)] = user;
      if (user->is(Op::Phi)) {
        if (user->type()->isAnyPointer()) pointerPhis.push_back(user);
        continue;
      }
      noteUses(function, user);
    }
  }
  for (Instruction* phi : pointerPhis) noteUses(function, phi);
}

void GlobalUses::noteUses(Function& function, Instruction* user) {
  const Operands operands = user->operands();
  for (const Operand& operand : operands) {
    if (!operand.isLiteral() && pointers_.contains(operand.value()))
      noteUse(function, user, &operand - operands.data());
  }
}

void GlobalUses::noteUse(Function& function, Instruction* user, std::uint32_t operand) {
  const std::uint32_t index = pointers_.get(user->operand(operand));
  Variable& variable = variables_[index];
  if (variable.functions.empty() || variable.functions.back().function != &function) {
    variable.functions.push_back({&function});
  }
  variable.functions.back().uses.push_back({user, operand});
  if (derivesPointer(*user)) pointers_[user] = index;
  if (!takesAnyStorageClass(*user, operand)) variable.escape = user;
}

}  // namespace spvopt

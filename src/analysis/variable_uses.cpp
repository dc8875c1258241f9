#include "analysis/variable_uses.hpp"

#include "analysis/pointer_path.hpp"
#include "ir/opcodes.hpp"

namespace spvopt {

VariableUses::VariableUses(const Function& function) : uses_(function.module()) { addFunction(function); }

VariableUses::VariableUses(const Module& module) : uses_(module) {
  for (const Instruction* global : module.globals()) {
    if (global->isDebug() || global->isType()) continue;
    escapeOperands(*global, 0);
    if (global->hasDecoration(Decoration::LinkageAttributes)) uses_[global].escapes = true;
  }
  for (const Function* function : module.functions()) addFunction(*function);
}

void VariableUses::addFunction(const Function& function) {
  for (const Block* block : function.blocks()) {
    for (const Instruction* instruction : block->instructions()) {
      if (mayTakeAddress(instruction->op())) addInstruction(*instruction);
    }
  }
}

void VariableUses::addInstruction(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::Load: ++uses_[rootOf(instruction.operand(0))].reads; break;
  case Op::Store:
    ++uses_[rootOf(instruction.operand(0))].writes;
    escapeOperands(instruction, 1);
    break;
  case Op::CopyMemory:
    ++uses_[rootOf(instruction.operand(0))].writes;
    ++uses_[rootOf(instruction.operand(1))].reads;
    break;
  case Op::ArrayLength: break;
  default:
    // A variable also escapes if its access chains are nested too deeply for rootOf() to find it.
    if (!derivesPointer(instruction) || derivesPointer(*rootOf(const_cast<Instruction*>(&instruction)))) {
      escapeOperands(instruction, 0);
    }
  }
}

void VariableUses::escapeOperands(const Instruction& user, std::size_t from) {
  for (Instruction* value : user.values(from)) {
    if (value->type()->isAnyPointer()) uses_[rootOf(value)].escapes = true;
  }
}

}  // namespace spvopt

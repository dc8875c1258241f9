#pragma once

#include "ir/module.hpp"
#include "ir/opcodes.hpp"

namespace spvopt {

/// Visits each instruction that can have a type, an annotation or a location, globals first. `visit` may erase it.
template <class Visitor>
void forEachInstruction(const Module& module, Visitor visit) {
  for (const Section section : {Section::Imports, Section::Sources, Section::Processes, Section::Globals}) {
    for (Instruction* instruction : module.section(section)) visit(instruction);
  }
  for (Function* function : module.functions()) {
    visit(function);
    for (Instruction* parameter : function->parameters()) visit(parameter);
    for (Block* block : function->blocks()) {
      visit(block);
      for (Instruction* instruction : block->allInstructions()) visit(instruction);
    }
  }
  for (Instruction* instruction : module.section(Section::Trailing)) visit(instruction);
}

/// Visits each instruction in the blocks of a function, except debug instructions. `visit` may erase it.
template <class Visitor>
void forEachInstruction(const Function& function, Visitor visit) {
  for (const Block* block : function.blocks()) {
    for (Instruction* instruction : block->instructions()) visit(instruction);
  }
}

/// Visits each id operand of the instructions in a function, except those of debug instructions.
template <class Visitor>
void forEachUse(const Function& function, Visitor visit) {
  forEachInstruction(function, [&](const Instruction* user) {
    for (const Instruction* value : user->values()) visit(value);
  });
}

/// Like forEachUse(), but it skips the instructions that can use neither a pointer nor a function.
template <class Visitor>
void forEachAddressUse(const Function& function, Visitor visit) {
  forEachInstruction(function, [&](const Instruction* user) {
    if (!mayTakeAddress(user->op())) return;
    for (Instruction* value : user->values()) visit(value);
  });
}

}  // namespace spvopt

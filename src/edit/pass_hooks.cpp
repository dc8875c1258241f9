#include "edit/pass_hooks.hpp"

#include <set>

#include "analysis/all_instructions.hpp"
#include "analysis/control_flow.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/debug_info.hpp"
#include "edit/output_fixups.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

void applyToMember(Module& module, const Annotation& annotation, Instruction* target, std::uint32_t member) {
  std::vector<Operand> operands{Literal(member)};
  for (const Operand& operand : annotation.operands) operands.push_back(operand);
  module.annotate(target, annotation.op == Op::DecorateString ? Op::MemberDecorateString : Op::MemberDecorate,
                  operands);
}

/// A decoration group may repeat a decoration that its target already has, but two OpDecorate instructions may not.
void removeRepeatedDecorations(Module& module, Instruction* target) {
  std::set<std::vector<std::uint64_t>> seen;
  module.removeAnnotations(target, [&](const Annotation& annotation) {
    std::vector<std::uint64_t> key{static_cast<std::uint64_t>(annotation.op)};
    for (const Operand& operand : annotation.operands) key.push_back(operand.key());
    return !seen.insert(std::move(key)).second;
  });
}

void dissolveDecorationGroups(Module& module) {
  for (Instruction* instruction : module.section(Section::Groups)) {
    instruction->erase();
    if (instruction->is(Op::DecorationGroup)) continue;
    for (const Annotation& annotation : instruction->operand(0)->annotations()) {
      if (annotation.isName() || annotation.isOnMember()) continue;
      if (instruction->is(Op::GroupDecorate)) {
        for (Instruction* target : instruction->values(1)) module.annotate(target, annotation.op, annotation.operands);
        continue;
      }
      for (std::uint32_t i = 1; i < instruction->operandCount(); i += 2) {
        applyToMember(module, annotation, instruction->operand(i), instruction->literal(i + 1));
      }
    }
  }
  forEachInstruction(module, [&](Instruction* instruction) {
    if (instruction->isDecorated()) removeRepeatedDecorations(module, instruction);
  });
}

/// While it is read, a type knows neither the decorations of its groups nor the members that are declared forward.
void completeTypeFacts(Module& module, bool hadGroups) {
  bool isStale = hadGroups;
  for (Instruction* global : module.globals()) {
    isStale |= global->is(Op::TypeForwardPointer);
    if (isStale && global->isType()) global->asType()->computeFacts(module);
  }
}

/// Replaces a constant, an OpUndef or a type with the interned instruction that equals it.
void canonicalize(Module& module, Instruction* value) {
  Instruction* canonical = value->is(Op::ConstantNull) ? nullConstant(module, value->type())
                                                       : module.intern(value->op(), value->type(), value->operands());
  if (canonical != value) value->replaceWith(canonical);
}

/// Whether `global` is a type that must be unique, and that may equal another once its operands are merged.
bool mayBecomeDuplicate(const Instruction& global) {
  if (!global.isType() || global.isDecorated() || global.is(Op::TypeArray)) return false;
  if (global.is(Op::TypeFunction)) return true;
  for (const Instruction* value : global.values()) {
    if (isConstant(value)) return true;
  }
  return false;
}

void resolveType(Instruction* value) { value->setType(value->type()->resolved()->asType()); }

/// Vulkan lets only OpConstantNull initialize Workgroup memory, while the canonical zero of a scalar is an OpConstant.
void restoreNullInitializer(Module& module, Instruction* variable) {
  const Instruction* initializer = initializerOf(*variable);
  if (!initializer || variable->type()->storageClass() != StorageClass::Workgroup || constantBits(initializer) != 0)
    return;
  variable->setOperand(initializerPosition(*variable), module.intern(Op::ConstantNull, initializer->type(), {}));
}

void mergeEqualGlobals(Module& module) {
  bool mergedTypes = false;
  for (Instruction* global : module.globals()) {
    if (mergedTypes) resolveType(global);
    if ((isConstant(global) || global->is(Op::Undef)) && !global->isDecorated()) {
      canonicalize(module, global);
    } else if (mayBecomeDuplicate(*global)) {
      canonicalize(module, global);
      mergedTypes |= global->isErased();
    }
  }
  // Unlike an operand, a result type does not follow a replacement by itself.
  if (mergedTypes) forEachInstruction(module, resolveType);
  for (Instruction* global : module.globals()) {
    if (global->isVariable()) restoreNullInitializer(module, global);
  }
}

}  // namespace

void prepareForPasses(Module& module) {
  const bool hasGroups = !module.section(Section::Groups).empty();
  if (hasGroups) dissolveDecorationGroups(module);
  completeTypeFacts(module, hasGroups);
  mergeEqualGlobals(module);
  for (const Function* function : module.functions()) {
    for (const Block* block : function->blocks()) {
      for (Instruction* instruction : block->instructions()) {
        if (instruction->is(Op::Undef)) canonicalize(module, instruction);
      }
    }
  }
}

void finishPass(Function& function) {
  if (function.isLaidOut() || !function.hasBody()) return;
  tidyControlFlow(function);
  const auto flow = controlFlowOf(function);
  for (Block* block : flow->layout()) function.moveBlockToEnd(block);
  function.markLaidOut();
}

void prepareForWriting(Module& module) {
  for (Function* function : module.functions()) {
    finishPass(*function);
    applyOutputFixups(*function);
  }
  repairDebugInfo(module);
}

}  // namespace spvopt

// Removal of explicit layouts from the variables that Vulkan forbids to have one.
//
// rust-gpu gives each Rust type one SPIR-V type, with its offsets and strides, wherever it is used. Vulkan forbids
// those in Workgroup variables that are no blocks and, from SPIR-V 1.5 on, in Function and Private variables.
//
// Such variables get the plain twin of their type, and so does every value that is not better off with the layout.
// Copies are needed only where data passes between such a variable and a buffer. layout_plan.cpp places them by a
// minimum cut, and copy_forms.hpp says what they look like.
//
//   OpDecorate %Pair ArrayStride 4                    %local = OpVariable %p_PlainPair Function
//   %local = OpVariable %p_Pair Function              %pair = OpLoad %Pair %inBuffer
//   %pair = OpLoad %Pair %inBuffer            =>      %a = OpCompositeExtract %u32 %pair 0
//   OpStore %local %pair                              %b = OpCompositeExtract %u32 %pair 1
//                                                     %plain = OpCompositeConstruct %PlainPair %a %b
//                                                     OpStore %local %plain

#include "passes/legalize/layouts.hpp"

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "edit/dead_code.hpp"
#include "edit/pass_hooks.hpp"
#include "passes/legalize/memory_copies.hpp"

namespace spvopt::legalize {
namespace {

bool hasForbiddenLayout(const Module& module, PlainTwins& twins) {
  const auto isFaulty = [&](const Instruction* variable) {
    return variable->is(Op::Variable) && forbidsLayout(module, *variable) && twins.hasLayout(variable->type());
  };
  for (const Instruction* global : module.globals()) {
    if (isFaulty(global)) return true;
  }
  for (const Function* function : module.functions()) {
    if (!function->hasBody()) continue;
    for (const Instruction* local = function->entry()->front(); local && local->isVariable(); local = local->next()) {
      if (isFaulty(local)) return true;
    }
  }
  return false;
}

class Rewriter {
 public:
  Rewriter(Module& module, PlainTwins& twins, const CopyForms& forms)
      : module_(module), twins_(twins), forms_(forms), copies_(module), starts_(module), copying_(module) {}

  void run(const LayoutPlan& plan) {
    for (Instruction* value : plan.plainValues) value->setType(twins_.ofType(value->type()));
    for (Function* function : module_.functions()) updateSignature(function);
    // A copy looks for its members among the operands of its source, where it must not find other copies yet.
    for (const CrossingUse& use : plan.uses) addCopy(use);
    for (const CrossingUse& use : plan.uses) use.user->setOperand(use.operand, copies_[use.user->operand(use.operand)]);

    std::span<const CrossingAccess> accesses = plan.accesses;
    for (Function* function : module_.functions()) {
      const auto isHere = [&](const CrossingAccess& next) { return next.access->block()->function() == function; };
      const std::size_t count = std::ranges::find_if_not(accesses, isHere) - accesses.begin();
      rewriteAccesses(accesses.first(count), twins_, forms_);
      accesses = accesses.subspan(count);
      forEachInstruction(*function, dropIdleCopy);
      finishPass(*function);
      if (count > 0 || copying_.contains(function)) removeDeadInstructions(*function);
    }
    removeUnusedDeclarations();
  }

 private:
  void updateSignature(Function* function) {
    std::vector<Operand> types{function->type()};
    for (const Instruction* parameter : function->parameters()) types.emplace_back(parameter->type());
    Instruction* old = function->operand(1);
    if (std::ranges::equal(old->operands(), types)) return;
    oldSignatures_.push_back(old);
    function->setOperand(1, module_.intern(Op::TypeFunction, nullptr, types));
  }

  /// The copy stands right after its source, and so serves all uses.
  void addCopy(const CrossingUse& use) {
    Instruction* value = use.user->operand(use.operand);
    if (copies_.contains(value)) return;
    if (value->isGlobal()) {
      copies_[value] = twins_.ofConstant(value);
      return;
    }
    Function* function = use.user->block()->function();
    const bool opensBlock = value->is(Op::Phi, Op::FunctionParameter);
    Builder builder(opensBlock ? startOf(value->block() ? value->block() : function->entry()) : value->next());
    Type* type = use.needsPlain ? twins_.ofType(use.laidOutType) : use.laidOutType;
    copies_[value] = convert(builder, value, type, forms_[use.laidOutType]);
    copying_.insert(function);
  }

  /// Block::firstOperation(), without stepping over the same phis again.
  Instruction* startOf(const Block* block) {
    if (!starts_.contains(block)) starts_[block] = block->firstOperation();
    return starts_[block];
  }

  /// An OpCopyLogical must change the type.
  static void dropIdleCopy(Instruction* copy) {
    if (copy->is(Op::CopyLogical) && copy->type() == copy->operand(0)->type()) copy->replaceWith(copy->operand(0));
  }

  /// Of each type or constant and its twin, mostly only one is still used.
  void removeUnusedDeclarations() {
    std::vector<Instruction*> candidates = oldSignatures_;
    candidates.insert(candidates.end(), twins_.pairs().begin(), twins_.pairs().end());
    InstructionSet isCandidate(module_);
    for (const Instruction* candidate : candidates) isCandidate.insert(candidate);

    InstructionSet used(module_);
    std::vector<const Instruction*> users;
    const auto mark = [&](const Instruction* value) {
      if (isCandidate.contains(value) && used.insert(value)) users.push_back(value);
    };
    forEachInstruction(module_, [&](const Instruction* user) {
      if (!isCandidate.contains(user)) users.push_back(user);
    });
    while (!users.empty()) {
      const Instruction* user = users.back();
      users.pop_back();
      mark(user->type());
      for (const Instruction* value : user->values()) mark(value);
    }
    for (Instruction* candidate : candidates) {
      if (!used.contains(candidate)) candidate->erase();
    }
  }

  Module& module_;
  PlainTwins& twins_;
  const CopyForms& forms_;
  InstructionMap<Instruction*> copies_;  // By source.
  InstructionMap<Instruction*> starts_;  // By block.
  InstructionSet copying_;               // The functions that got a copy.
  std::vector<Instruction*> oldSignatures_;
};

}  // namespace

bool removeForbiddenLayouts(Module& module) {
  PlainTwins twins(module);
  if (!hasForbiddenLayout(module, twins)) return false;
  const CopyForms forms(module, twins);
  Rewriter(module, twins, forms).run(planLayouts(module, twins, forms));
  return true;
}

}  // namespace spvopt::legalize

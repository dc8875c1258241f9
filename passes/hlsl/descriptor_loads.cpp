#include "passes/hlsl/descriptor_loads.hpp"

#include "analysis/all_instructions.hpp"
#include "analysis/handles.hpp"
#include "analysis/pointer_path.hpp"
#include "edit/copy_memory.hpp"
#include "ir/constants.hpp"

namespace spvopt::hlsl {
namespace {

bool loadsSeveralDescriptors(const Instruction& load) {
  const Type& type = *load.type();
  return load.is(Op::Load) && isDerivedHandle(load) && type.isAggregate() && !type.hasUnknownSize() &&
         type.scalarCount() <= kMaxSpelledDescriptors;
}

/// Adds the loads of the members to `pending`.
void splitLoad(Instruction* load, std::vector<Instruction*>& pending) {
  Builder builder(load);
  Module& module = builder.module();
  const bool varies = isNonUniform(*load);
  std::vector<Operand> members;
  for (std::uint32_t i = 0; i < load->type()->memberCount(); ++i) {
    Instruction* member = builder.load(builder.accessChain(load->operand(0), {u32Constant(module, i)}));
    if (varies) module.decorate(member, Decoration::NonUniform);
    members.emplace_back(member);
    pending.push_back(member);
  }
  module.rewrite(load, Op::CompositeConstruct, members);
}

}  // namespace

bool splitDescriptorLoads(Module& module) {
  bool changed = false;
  std::vector<Instruction*> pending;
  for (const Function* function : module.functions()) {
    forEachInstruction(*function, [&](Instruction* access) {
      if (access->is(Op::Load)) pending.push_back(access);
      if (!access->is(Op::CopyMemory) || !pointsToHandles(module, *access->operand(0)->type())) return;
      Builder builder(access);
      storeCopyTarget(builder, *access, pending.emplace_back(loadCopySource(builder, *access)));
      access->erase();
      changed = true;
    });
  }
  while (!pending.empty()) {
    Instruction* load = pending.back();
    pending.pop_back();
    if (!loadsSeveralDescriptors(*load)) continue;
    splitLoad(load, pending);
    changed = true;
  }
  return changed;
}

}  // namespace spvopt::hlsl

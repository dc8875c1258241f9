// Load narrowing: a load of a composite becomes loads of only the members that are used.
//
// Passing a block or a struct by value loads all of it, and some drivers do not trim that load. The new loads stand
// where the old one stood, so that no store can come between.
//
//   %light = OpLoad %Light %p                     =>     %pk = OpAccessChain %p_u32 %p %0
//   %kind = OpCompositeExtract %u32 %light 0             %kind = OpLoad %u32 %pk

#include "analysis/all_instructions.hpp"
#include "analysis/memory_effect.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/target.hpp"
#include "edit/builder.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/side_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

struct UseCounts {
  std::uint32_t uses = 0;
  std::uint32_t extracts = 0;
  std::uint64_t extractedScalars = 0;
};

bool hasKnownMembers(const Instruction& extract) {
  const Type* type = extract.operand(0)->type();
  for (const Operand& member : extract.operands(1)) {
    if (member.word() >= type->memberCount()) return false;
    type = type->member(member.word());
  }
  return extract.operandCount() > 1;
}

class LoadNarrowing {
 public:
  LoadNarrowing(const Function& function, const PassOptions& options)
      : function_(function), module_(function.module()), options_(options), useCounts_(module_) {}

  bool run() {
    findExtracts();
    // Counting the uses takes another walk, which is wasted unless a load is worth narrowing at best.
    std::erase_if(extracts_,
                  [&](const auto& entry) { return !pays(*entry.second, entry.second->operand(0)->isAccessChain()); });
    if (extracts_.empty()) return false;
    countUses();
    bool changed = false;
    for (const auto& [extract, load] : extracts_) {
      if (!isWorthNarrowing(*load)) continue;
      narrow(extract, load);
      changed = true;
    }
    return changed;
  }

 private:
  void findExtracts() {
    for (const Block* block : function_.blocks()) {
      for (Instruction* extract : block->instructions()) {
        if (!extract->is(Op::CompositeExtract) || !extract->operand(0)->is(Op::Load)) continue;
        Instruction* load = extract->operand(0);
        if (load->optionalMask(1) != 0 || !hasKnownMembers(*extract)) continue;
        if (load->type()->isVector() && !load->operand(0)->isAccessChain()) continue;
        extracts_.emplace_back(extract, load);
        useCounts_[load->operand(0)];
        UseCounts& counts = useCounts_[load];
        ++counts.extracts;
        counts.extractedScalars += extract->type()->scalarCount();
      }
    }
  }

  void countUses() {
    forEachUse(function_, [&](const Instruction* value) {
      if (UseCounts* counts = useCounts_.find(value)) ++counts->uses;
    });
  }

  bool isWorthNarrowing(const Instruction& load) const {
    const UseCounts counts = useCounts_.get(&load);
    if (counts.uses != counts.extracts || !isPlainAccess(load)) return false;
    return pays(load, load.operand(0)->isAccessChain() && useCounts_.get(load.operand(0)).uses == 1);
  }

  bool pays(const Instruction& load, bool ownsChain) const {
    const UseCounts counts = useCounts_.get(&load);
    const Type& type = *load.type();
    const std::uint32_t before = counts.extracts + (ownsChain ? 2 : 1);
    const std::uint32_t after = 2 * counts.extracts;
    if (type.isVector()) return after < before;
    const bool isWasteful =
        type.scalarCount() >= target::kRegisterBudget && 4 * counts.extractedScalars <= type.scalarCount();
    return after <= before || type.containsOpaque() || (isWasteful && !options_.optimizeForSize);
  }

  void narrow(Instruction* extract, Instruction* load) {
    std::vector<Operand> indices;
    for (const Operand& member : extract->operands(1)) indices.emplace_back(u32Constant(module_, member.word()));
    Builder builder(load);
    Instruction* pointer = builder.accessChain(load->operand(0), indices);
    if (isNonUniform(*load)) module_.decorate(pointer, Decoration::NonUniform);
    Instruction* part = builder.load(pointer);
    inheritValueDecorations(module_, part, *load);
    extract->replaceWith(part);
  }

  const Function& function_;
  Module& module_;
  const PassOptions& options_;
  InstructionMap<UseCounts> useCounts_;                          // For the loads and for their pointers.
  std::vector<std::pair<Instruction*, Instruction*>> extracts_;  // Each extract is paired with its load.
};

}  // namespace

bool narrowLoads(Function& function, PassContext& context) { return LoadNarrowing(function, context.options).run(); }

}  // namespace spvopt

#include "driver/pass_manager/legalization.hpp"

#include <algorithm>

#include "analysis/legalization.hpp"
#include "driver/pass_manager/clean_up.hpp"
#include "driver/pass_manager/pass_manager.hpp"
#include "passes/hlsl/diagnosis.hpp"
#include "passes/hlsl/non_uniform.hpp"
#include "passes/inline/inliner.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// A round takes away one level of calls or of loops, or one kind of illegal form.
constexpr int kMaxRounds = 64;
/// One fault in the source often shows in many instructions.
constexpr std::size_t kMaxDescriptions = 8;

class Legalizer {
 public:
  Legalizer(PassManager& passes, Module& module) : passes_(passes), module_(module) { scan(); }

  bool isLegal() const { return forms_.empty(); }

  /// No clean-up may run here: it would take Workgroup memory behind a Function pointer for the invocation's own.
  void repairPointers() {
    for (int round = 0; round < kMaxRounds && has(Illegality::MistypedPointer); ++round) {
      const bool inlined = inlineWhereNeeded();
      // A callee that returns one of several resources can be inlined once it returns a number.
      if (!passes_.runOnEachFunction(retypePointers, module_) && !inlined && !passes_.run(numberHandles, module_))
        break;
      scan();
    }
  }

  /// Each round takes the first step that changes anything, so the costly ones only see what the others cannot repair.
  void repairAll() {
    for (int round = 0; round < kMaxRounds && !isLegal(); ++round) {
      const bool changed =
          inlineWhereNeeded() || passes_.run(narrowVariables, module_) ||
          repair(Illegality::VaryingOperand, unrollForConstants) ||
          repair(Illegality::Interpolant, traceInterpolants) || repair(Illegality::Interpolant, unrollForConstants) ||
          repair(Illegality::HeldHandle, numberHandles) || repair(Illegality::NestedDescriptor, flattenDescriptors) ||
          repair(Illegality::SelectedHandle, branchOnChoices) || repair(Illegality::VaryingOperand, branchOnChoices) ||
          repair(Illegality::Interlock, placeInterlock);
      if (changed) cleanUpAll(passes_, module_);
      // An inliner that gives up may still have rewritten a callee.
      scan();
      if (!changed) break;
    }
  }

  std::vector<std::string> describe() const {
    std::vector<std::string> lines;
    for (const IllegalForm& form : std::span(forms_).first(std::min(forms_.size(), kMaxDescriptions))) {
      std::string line = hlsl::describeIllegalForm(form);
      if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
    }
    return lines;
  }

 private:
  void scan() { forms_ = findIllegalForms(module_); }
  bool has(Illegality kind) const { return std::ranges::count(forms_, kind, &IllegalForm::kind) != 0; }

  bool repair(Illegality kind, FunctionPass pass) { return has(kind) && passes_.runOnEachFunction(pass, module_); }
  bool repair(Illegality kind, ModulePass pass) { return has(kind) && passes_.run(pass, module_); }

  /// What is illegal in a function may be settled by its arguments, so it is inlined whatever its size.
  bool inlineWhereNeeded() {
    std::vector<const Function*> needed;
    for (const auto& [kind, instruction] : forms_) {
      if (instruction->is(Op::FunctionCall)) {
        needed.push_back(instruction->operand(0)->asFunction());
      } else if (instruction->block() && instruction->block()->function()->entryPoints().empty()) {
        needed.push_back(instruction->block()->function());
      }
    }
    if (needed.empty()) return false;
    Inliner inliner(module_, passes_.context());
    for (const Function* function : needed) inliner.require(*function);
    bool changed = false;
    while (Function* caller = inliner.next()) changed |= passes_.run(inliner, *caller);
    return changed;
  }

  PassManager& passes_;
  Module& module_;
  std::vector<IllegalForm> forms_;
};

}  // namespace

bool beginLegalization(PassManager& passes, Module& module) {
  passes.context().illegalForms.clear();
  Legalizer legalizer(passes, module);
  if (legalizer.isLegal()) return false;
  legalizer.repairPointers();
  return true;
}

bool finishLegalization(PassManager& passes, Module& module) {
  Legalizer legalizer(passes, module);
  const bool needsRepair = !legalizer.isLegal();
  if (needsRepair) {
    legalizer.repairAll();
    passes.context().illegalForms = legalizer.describe();
  }
  // The clean-up alone may have taken a resource out of its variable.
  hlsl::propagateNonUniform(module);
  return needsRepair;
}

}  // namespace spvopt

#include "driver/pass_manager/pipeline.hpp"

#include "driver/pass_manager/clean_up.hpp"
#include "driver/pass_manager/legalization.hpp"
#include "driver/pass_manager/pass_manager.hpp"
#include "passes/inline/inliner.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Vectors hide their lanes from the analyses of indices and loops, so these come last.
void packLanes(PassManager& passes, Module& module) {
  for (Function* function : module.functions()) {
    if (!function->hasBody()) continue;
    const auto runAndSweep = [&](FunctionPass pass) {
      const bool changed = passes.run(pass, *function);
      if (changed) passes.run(eliminateDeadCode, *function);
      return changed;
    };
    // Most of what a pass leaves is dead, and removing an instruction costs less than folding it.
    if (runAndSweep(vectorizeScalars)) runAndSweep(simplify);
    runAndSweep(gatherLanes);
    if (runAndSweep(narrowVectors)) runAndSweep(simplify);
    runAndSweep(reassociate);
  }
}

/// A result that is built in its target may then be updated there by a loop, so that comes first.
void promoteInFunctions(PassManager& passes, Module& module) {
  for (Function* function : module.functions()) {
    for (const FunctionPass pass : {buildInPlace, promoteInLoops}) {
      if (function->hasBody() && passes.run(pass, *function)) cleanUp(passes, *function);
    }
  }
}

/// These trade size for speed. Tiling frees a loop of its checks too, so it has the first choice.
void versionEntryPoints(PassManager& passes, Module& module) {
  const PassOptions& options = passes.context().options;
  for (Function* function : module.functions()) {
    if (options.optimizeForSize || function->entryPoints().empty() || !function->hasBody()) continue;
    if (options.workgroupCopy.isInPipeline && passes.run(copyToWorkgroup, *function)) cleanUp(passes, *function);
    if (passes.run(versionLoops, *function)) cleanUp(passes, *function);
  }
}

bool hasPrivateVariables(const Module& module) {
  for (const Instruction* global : module.globals()) {
    if (global->isVariable() && global->type()->storageClass() == StorageClass::Private) return true;
  }
  return false;
}

void inlineAndCleanUp(PassManager& passes, Module& module) {
  for (Inliner inliner(module, passes.context()); Function* function = inliner.next();) {
    passes.run(inliner, *function);
    if (function->entryPoints().empty()) cleanUpCallee(passes, *function);
  }
  // Most Private variables are now used by one function, and as its locals they join the first round.
  // Workgroup variables can wait, since their indices only show in clean code.
  if (hasPrivateVariables(module)) passes.run(narrowVariables, module);
  cleanUpAll(passes, module);
}

/// Leaves inlined, clean and legal code, which is what all later passes look for.
void inlineAndLegalize(PassManager& passes, Module& module) {
  const bool isIllegal = beginLegalization(passes, module);
  inlineAndCleanUp(passes, module);
  const bool narrowed = passes.run(narrowVariables, module);
  if (passes.run(removeUnreadStores, module) || narrowed) cleanUpAll(passes, module);
  // A function that has lost its illegal forms may have been left for them.
  if (isIllegal && finishLegalization(passes, module)) inlineAndCleanUp(passes, module);
}

/// An output that is read back only for the sake of another can go in the round after that one.
void trimOutputs(PassManager& passes, Module& module) {
  for (int round = 0; round < kMaxCleanUpRounds && passes.run(removeUnreadOutputs, module); ++round) {
    cleanUpAll(passes, module);
  }
}

void optimize(PassManager& passes, Module& module) {
  passes.run(foldSpecConstants, module);
  inlineAndLegalize(passes, module);
  if (passes.context().options.nextStage) trimOutputs(passes, module);
  promoteInFunctions(passes, module);
  versionEntryPoints(passes, module);
  packLanes(passes, module);
  passes.run(removeDeadGlobals, module);
  // Only the variables that are left need the repair, and the passes above see through one type better than two.
  passes.run(legalizeForVulkan, module);
  passes.run(compactIds, module);
}

}  // namespace

void legalizeHlsl(PassManager& passes, Module& module) {
  passes.context().options.optimizeForSize = false;
  inlineAndLegalize(passes, module);
  passes.run(removeDeadGlobals, module);
  // DXC lists every variable in each entry point of a library. A lone entry point keeps the outputs that it declares.
  LiveRange<Instruction> laterEntryPoints = module.entryPoints();
  ++laterEntryPoints;
  if (!laterEntryPoints.empty() && !passes.context().options.preserveInterface)
    passes.run(removeUnusedInterfaceVariables, module);
  passes.run(legalizeForVulkan, module);
}

void promoteStorage(PassManager& passes, Module& module) {
  for (const FunctionPass pass : {mem2reg, simplify, eliminateDeadCode}) passes.runOnEachFunction(pass, module);
  if (passes.run(narrowVariables, module)) cleanUpAll(passes, module);
  promoteInFunctions(passes, module);
}

void optimizeForSpeed(PassManager& passes, Module& module) {
  passes.context().options.optimizeForSize = false;
  optimize(passes, module);
}

void optimizeForSize(PassManager& passes, Module& module) {
  passes.context().options.optimizeForSize = true;
  optimize(passes, module);
}

}  // namespace spvopt

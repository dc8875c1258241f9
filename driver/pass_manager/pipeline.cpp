#include "driver/pass_manager/pipeline.hpp"

#include <algorithm>

#include "driver/pass_manager/legalization.hpp"
#include "driver/pass_manager/pass_manager.hpp"
#include "edit/defragment.hpp"
#include "passes/inline/inliner.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Each round is linear, and real shaders settle in three or four. The limit keeps the rest linear too.
constexpr int kMaxRounds = 12;

/// Runs passes on one function, and skips those that have nothing new to look at.
class FunctionPasses {
 public:
  FunctionPasses(PassManager& passes, Function& function) : passes_(passes), function_(function) {}

  bool run(FunctionPass pass) {
    if (std::find(settled_.begin(), settled_.end(), pass) != settled_.end()) return false;
    const bool changed = passes_.run(pass, function_);
    if (changed) settled_.clear();
    if (!changed || isIdempotent(pass)) settled_.push_back(pass);
    return changed;
  }

 private:
  PassManager& passes_;
  Function& function_;
  InplaceVector<FunctionPass, 32> settled_;  // Those that would find nothing in the function as it is.
};

/// The passes that do most of the work, and leave the plain code that the others look for.
void normalize(FunctionPasses& passes, Function& function) {
  const bool hadLocals = passes.run(mem2reg);
  defragment(function);
  // A front end that keeps its values in memory also loads them again and again. Merging those now spares a round.
  if (hadLocals) passes.run(eliminateRedundantLoads);
  passes.run(simplify);
  if (passes.run(splitPhis)) passes.run(simplify);
  passes.run(eliminateDeadCode);
  passes.run(simplifyCfg);
}

bool optimizeMemory(FunctionPasses& passes) {
  bool changed = passes.run(forwardCopies);
  changed |= passes.run(splitAggregates);
  changed |= passes.run(eliminateRedundantLoads);
  changed |= passes.run(eliminateDeadStores);
  return changed;
}

/// A select hides the constants that threading needs, so branches are flattened only once no edge can be threaded.
bool reshapeControlFlow(FunctionPasses& passes) {
  bool changed = passes.run(propagateConstants);
  changed |= passes.run(unrollLoops);
  return changed || passes.run(threadBranches) || passes.run(convertIfs);
}

/// These judge by what is used, so they wait until all else is gone.
bool trim(FunctionPasses& passes) {
  bool changed = passes.run(promoteOutputs);
  changed |= passes.run(removeDeadLanes);
  changed |= passes.run(narrowLoads);
  changed |= passes.run(shareLoads);
  changed |= passes.run(combineStores);
  return changed;
}

void cleanUp(PassManager& manager, Function& function) {
  FunctionPasses passes(manager, function);
  for (int round = 1;; ++round) {
    const std::uint64_t cfgVersion = function.cfgVersion();
    normalize(passes, function);
    if (round == kMaxRounds) return;
    bool changed = optimizeMemory(passes);
    if (!function.hasOneBlock()) changed |= reshapeControlFlow(passes);
    if (!changed && cfgVersion == function.cfgVersion() && !trim(passes)) return;
  }
}

/// Vectors hide their lanes from the analyses of indices and loops, so these come last.
void packLanes(PassManager& passes, Module& module) {
  for (Function* function : module.functions()) {
    if (!function->hasBody()) continue;
    for (const FunctionPass pass : {vectorizeScalars, gatherLanes, narrowVectors, reassociate}) {
      if (!passes.run(pass, *function)) continue;
      // Most of what they leave is dead, and removing an instruction costs less than folding it.
      passes.run(eliminateDeadCode, *function);
      if (passes.run(simplify, *function)) passes.run(eliminateDeadCode, *function);
    }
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

void inlineAndCleanUp(PassManager& passes, Module& module) {
  for (Inliner inliner(module, passes.context()); Function* function = inliner.next();) {
    passes.run(inliner, *function);
    cleanUp(passes, *function);
  }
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
  for (int round = 0; round < kMaxRounds && passes.run(removeUnreadOutputs, module); ++round) {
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

void cleanUpAll(PassManager& passes, Module& module) {
  for (Function* function : module.functions()) {
    if (function->hasBody()) cleanUp(passes, *function);
  }
}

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

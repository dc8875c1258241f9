#include "driver/pass_manager/clean_up.hpp"

#include <algorithm>

#include "driver/pass_manager/pass_manager.hpp"
#include "edit/defragment.hpp"
#include "ir/module.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// The stages of one function's clean-up. Each says whether it has changed anything, unless it says otherwise.
class CleanUp {
 public:
  CleanUp(PassManager& passes, Function& function) : passes_(passes), function_(function) {}

  void runFully() {
    promoteLocals();
    fold();
    while (startRound()) {
      if (restructure()) {
        fold();
      } else if (!polish() || settle()) {
        return;
      }
    }
  }

  void runLightly() {
    promoteLocals();
    fold();
    while (startRound() && runOnBranches(unrollLoops)) {
      fold();
      if (run(mem2reg)) fold();
    }
    flatten();
  }

 private:
  /// A front end that keeps its values in memory also loads them again and again. Merging those now spares a round.
  void promoteLocals() {
    const bool hadLocals = run(mem2reg);
    defragment(function_);
    if (hadLocals) runEach({eliminateRedundantLoads, shareLoads});
  }

  /// Leaves the plain code that the other passes look for. Returns whether it has folded a branch.
  bool fold() {
    defragment(function_);
    const std::uint64_t cfgVersion = function_.cfgVersion();
    run(simplify);
    if (run(splitPhis)) run(simplify);
    const bool foldedBranch = cfgVersion != function_.cfgVersion();
    run(eliminateDeadCode);
    run(simplifyCfg);
    return foldedBranch;
  }

  /// Each of these leaves much to fold, so the next one waits until that is done.
  bool restructure() { return runOnBranches(unrollLoops) || threadAllBranches() || optimizeMemory(); }

  bool threadAllBranches() {
    int round = 0;
    for (; round < kMaxCleanUpRounds && runOnBranches(threadBranches); ++round) run(simplifyCfg);
    return round > 0;
  }

  bool optimizeMemory() { return runEach({mem2reg, forwardCopies, splitAggregates, mem2reg, eliminateRedundantLoads}); }

  /// These judge by what is used, or hide constants from threading, so they wait until all else is done.
  bool polish() {
    bool changed = run(eliminateDeadStores);
    changed |= runOnBranches(propagateConstants);
    changed |= flatten();
    changed |= runEach({promoteOutputs, removeDeadLanes, narrowLoads, shareLoads, combineStores});
    return changed;
  }

  /// Folds what polish() has left. Returns false if a branch or a local goes, which gives restructure() new work.
  bool settle() {
    while (!fold()) {
      if (!startRound()) return true;
      if (run(mem2reg)) {
        fold();
        return false;
      }
      if (!flatten()) return true;
    }
    return false;
  }

  bool flatten() {
    if (!runOnBranches(convertIfs)) return false;
    run(simplifyCfg);
    return true;
  }

  bool startRound() { return ++rounds_ < kMaxCleanUpRounds; }

  bool runOnBranches(FunctionPass pass) { return !function_.hasOneBlock() && run(pass); }

  bool runEach(std::initializer_list<FunctionPass> passes) {
    bool changed = false;
    for (const FunctionPass pass : passes) changed |= run(pass);
    return changed;
  }

  /// Skips a pass that has nothing new to look at.
  bool run(FunctionPass pass) {
    if (std::find(settled_.begin(), settled_.end(), pass) != settled_.end()) return false;
    const bool changed = passes_.run(pass, function_);
    if (changed) settled_.clear();
    if (!changed || isIdempotent(pass)) settled_.push_back(pass);
    return changed;
  }

  PassManager& passes_;
  Function& function_;
  InplaceVector<FunctionPass, 32> settled_;  // Those that would find nothing in the function as it is.
  int rounds_ = 0;
};

}  // namespace

void cleanUp(PassManager& passes, Function& function) { CleanUp(passes, function).runFully(); }

void cleanUpAll(PassManager& passes, Module& module) {
  for (Function* function : module.functions()) {
    if (function->hasBody()) cleanUp(passes, *function);
  }
}

void cleanUpCallee(PassManager& passes, Function& function) { CleanUp(passes, function).runLightly(); }

}  // namespace spvopt

#include "driver/pipeline.hpp"

#include "driver/pass_manager.hpp"
#include "ir/module.hpp"
#include "passes/context.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

void optimize(PassManager& passes, Module& module) {
  passes.run(foldSpecConstants, module);
  passes.runOnEachFunction(mem2reg, module);
  passes.runOnEachFunction(eliminateDeadCode, module);
  passes.run(removeDeadGlobals, module);
}

}  // namespace

void optimizeForSpeed(PassManager& passes, Module& module) {
  passes.context().options.optimizeForSize = false;
  optimize(passes, module);
}

void optimizeForSize(PassManager& passes, Module& module) {
  passes.context().options.optimizeForSize = true;
  optimize(passes, module);
}

}  // namespace spvopt

#include "driver/pass_table.hpp"

#include "driver/pipeline.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

// Every pass that a pipeline runs has a row, which gives it a flag and a name.
constexpr Pass kPasses[] = {
    {"-O", "Optimize for speed; the default", optimizeForSpeed},
    {"-Os", "Optimize for size", optimizeForSize},
    {"--mem2reg", "Promote local variables to SSA values", mem2reg, Then::RemoveDeadCode},
    {"--dce", "Remove instructions whose results and effects are unused", eliminateDeadCode, Then::RemoveDeadCode},
    {"--remove-dead-globals", "Remove unused functions, variables, constants and types", removeDeadGlobals},
};

}  // namespace

std::span<const Pass> allPasses() { return kPasses; }

const Pass* findPass(std::string_view flag) {
  for (const Pass& pass : kPasses) {
    if (pass.flag == flag) return &pass;
  }
  return nullptr;
}

std::string_view nameOf(const PassFunction& function) {
  for (const Pass& pass : kPasses) {
    if (pass.function == function) return pass.flag;
  }
  return "a pass that the pass table lacks";
}

}  // namespace spvopt

#include "driver/pass_manager/function_variants.hpp"

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

// Older headers lack these names.
constexpr Capability kSpecConditional{6245};
constexpr Capability kFunctionVariants{6246};
constexpr Decoration kConditional{6247};

}  // namespace

bool hasFunctionVariants(const Module& module) {
  if (!module.hasCapability(kSpecConditional) && !module.hasCapability(kFunctionVariants)) {
    return false;
  }
  bool found = false;
  for (const Instruction* entryPoint : module.entryPoints()) found |= entryPoint->is(Op::ConditionalEntryPointINTEL);
  forEachInstruction(module,
                     [&](const Instruction* instruction) { found |= instruction->hasDecoration(kConditional); });
  return found;
}

bool keepsVariantsApart(const Pass& pass) {
  constexpr PassFunction kSafePasses[] = {stripDebug, stripNonSemantic, compactIds, setSpecConstantDefaults,
                                          freezeSpecConstants};
  return std::ranges::count(kSafePasses, pass.function) != 0;
}

}  // namespace spvopt

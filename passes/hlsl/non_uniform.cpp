#include "passes/hlsl/non_uniform.hpp"

#include "analysis/all_instructions.hpp"
#include "analysis/handles.hpp"

namespace spvopt::hlsl {

// Between passes, each definition stands before its uses, so one walk follows a whole chain.
void propagateNonUniform(Module& module) {
  forEachInstruction(module, [&](Instruction* derived) {
    if (!derived->block() || !isDerivedHandle(*derived)) return;
    for (const Instruction* source : derived->values()) {
      if (!source->type()->allowsPhi() && source->hasDecoration(Decoration::NonUniform))
        module.decorateOnce(derived, Decoration::NonUniform);
    }
  });
}

}  // namespace spvopt::hlsl

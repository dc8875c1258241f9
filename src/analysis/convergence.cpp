#include "analysis/convergence.hpp"

#include "ir/effects.hpp"
#include "ir/grammar.hpp"

namespace spvopt {

bool involvesOtherInvocations(const Block& block) {
  for (const Instruction* instruction : block.instructions()) {
    if (isConvergent(*instruction) || opClass(instruction->op()) == OpClass::Atomic) return true;
    if (instruction->is(Op::Load, Op::Store, Op::CopyMemory) && isVolatileAccess(*instruction)) return true;
  }
  return false;
}

}  // namespace spvopt

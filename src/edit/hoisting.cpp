#include "edit/hoisting.hpp"

#include "analysis/target.hpp"
#include "ir/effects.hpp"

namespace spvopt {

// Float arithmetic stays, since a driver fuses only what stands together, and that decides how it rounds.
void hoistInvariants(const ControlFlow& flow, const Aliasing& aliasing, const Strips& strips, bool runsTrip) {
  const Block* latch = flow.backEdgeBlock(strips.innerLoop);
  const auto isInside = [&](const Instruction* value) { return flow.contains(strips.outerLoop, value->block()); };
  // The hoisted loads from buffers hold registers throughout the loop, so their scalars are limited.
  std::uint64_t scalars = 0;
  for (Block* block : flow.construct(strips.outerLoop)) {
    const bool isCertain = runsTrip && flow.dominates(block, latch);
    for (Instruction* value : block->instructions()) {
      bool isInvariant = value->hasType();
      for (const Instruction* operand : value->values()) isInvariant = isInvariant && !isInside(operand);
      if (!isInvariant) continue;
      const bool isStableLoad =
          isMovableLoad(*value) && value->type()->allowsPhi() && aliasing.isReadOnly(PointerPath(value->operand(0)));
      const bool isArithmetic = isMergeable(*value) && (value->isAccessChain() || value->type()->scalarType()->isInt());
      if (!isArithmetic && !isStableLoad) continue;
      if (!isCertain && !isSpeculatable(*value)) continue;
      if (isStableLoad && isBufferClass(value->operand(0)->type()->storageClass()) &&
          (scalars += value->type()->scalarCount()) > target::kMaxRegisterArray) {
        continue;
      }
      value->moveBefore(strips.before);
    }
  }
}

}  // namespace spvopt

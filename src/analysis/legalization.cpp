#include "analysis/legalization.hpp"

#include "analysis/all_instructions.hpp"
#include "ir/grammar.hpp"
#include "ir/image_operands.hpp"

namespace spvopt {
namespace {

bool hasVaryingOffset(const Instruction& instruction) {
  if (opClass(instruction.op()) != OpClass::Image) return false;
  const std::optional<ImageOffset> offset = findImageOffset(instruction);
  if (!offset || instruction.operand(offset->position)->isGlobal()) return false;
  const bool isGather =
      instruction.is(Op::ImageGather, Op::ImageDrefGather, Op::ImageSparseGather, Op::ImageSparseDrefGather);
  return !isGather || hasBit(instruction.literal(offset->maskPosition), ImageOperands::ConstOffset);
}

}  // namespace

bool hasVaryingImageOffset(const Module& module) {
  bool found = false;
  for (const Function* function : module.functions()) {
    forEachInstruction(*function,
                       [&](const Instruction* instruction) { found = found || hasVaryingOffset(*instruction); });
  }
  return found;
}

}  // namespace spvopt

// Ways into memory: access chains and image operands.
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"
#include "ir/image_operands.hpp"

namespace spvopt::fold {
namespace {

/// An index that is in range is the same number with either signedness. Behind a physical pointer there is no range,
/// and drivers extend an index by the signedness of its type.
Instruction* foldIndexCasts(const Site& site) {
  if (!site->type()->containsLogicalPointer() || site->hasDecoration(Decoration::RelaxedPrecision)) return nullptr;
  for (std::uint32_t i = 1; i < site->operandCount(); ++i) {
    const Instruction* cast = site->operand(i);
    if (!cast->is(Op::Bitcast) || cast->isDecorated() || cast->operand(0) == cast) continue;
    if (!haveSameIntegerShape(cast->type(), cast->operand(0)->type())) continue;
    site->setOperand(i, cast->operand(0));
    return site.instruction();
  }
  return nullptr;
}

}  // namespace

Instruction* foldAccessChain(const Site& site) {
  constexpr std::uint32_t kMaxIndices = 16;
  Instruction* base = site->operand(0);
  if (site->operandCount() == 1) return site.forward(base);
  if (Instruction* result = foldIndexCasts(site)) return result;
  if (!base->isAccessChain() || base == site.instruction() || !hasPlainDecorations(*base)) return nullptr;
  if (base->operandCount() + site->operandCount() > kMaxIndices) return nullptr;

  std::vector<Operand> operands(base->operands().begin(), base->operands().end());
  operands.insert(operands.end(), site->operands(1).begin(), site->operands(1).end());
  if (base->hasDecoration(Decoration::NonUniform))
    site.module().decorateOnce(site.instruction(), Decoration::NonUniform);
  return site.become(base->is(site->op()) ? site->op() : Op::AccessChain, operands);
}

/// A constant Offset becomes a ConstOffset, which Vulkan allows on more instructions. One of zero goes.
Instruction* foldImage(const Site& site) {
  if (site->is(Op::Image)) {
    return site.sees(site->operand(0), Op::SampledImage) ? site.forward(site->operand(0)->operand(0)) : nullptr;
  }
  const std::optional<ImageOffset> found = findImageOffset(*site.instruction());
  if (!found) return nullptr;
  const auto [maskAt, offsetAt] = *found;
  Instruction* offset = site->operand(offsetAt);
  if (!isConstant(offset)) return nullptr;
  std::vector<Operand> operands(site->operands().begin(), site->operands().end());
  constexpr std::uint32_t kConstOffset = Literal(ImageOperands::ConstOffset).word;
  const std::uint32_t others = site->literal(maskAt) & ~(Literal(ImageOperands::Offset).word | kConstOffset);
  const bool isZero = splatBits(offset) == 0;
  operands[maskAt] = Literal(isZero ? others : others | kConstOffset);
  if (isZero) operands.erase(operands.begin() + static_cast<std::ptrdiff_t>(offsetAt));
  if (isZero && others == 0) operands.resize(maskAt);
  return site.become(site->op(), operands);
}

}  // namespace spvopt::fold

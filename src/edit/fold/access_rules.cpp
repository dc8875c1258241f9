// Ways into memory: access chains and image operands.
#include <algorithm>
#include <bit>

#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {

Instruction* foldAccessChain(const Site& site) {
  constexpr std::uint32_t kMostIndices = 16;
  Instruction* base = site->operand(0);
  if (site->operandCount() == 1) return site.forward(base);
  if (!base->isAccessChain() || base == site.instruction() || !hasPlainDecorations(*base)) return nullptr;
  if (base->operandCount() + site->operandCount() > kMostIndices) return nullptr;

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
  const Operands all = site->operands();
  const auto maskAt = static_cast<std::size_t>(std::ranges::find_if(all, &Operand::isLiteral) - all.begin());
  const std::uint32_t mask = site->optionalMask(maskAt);
  constexpr std::uint32_t kOffset = Literal(ImageOperands::Offset).word;
  constexpr std::uint32_t kConstOffset = Literal(ImageOperands::ConstOffset).word;
  if (hasBit(mask, kOffset) == hasBit(mask, kConstOffset)) return nullptr;

  // Arguments follow in the order of their bits, and Grad has two.
  const std::size_t offsetAt =
      maskAt + 1 + std::popcount(mask & (kConstOffset - 1)) + (hasBit(mask, ImageOperands::Grad) ? 1 : 0);
  Instruction* offset = site->operand(offsetAt);
  if (!isConstant(offset)) return nullptr;
  std::vector<Operand> operands(all.begin(), all.end());
  const std::uint32_t others = mask & ~(kOffset | kConstOffset);
  const bool isZero = splatBits(offset) == 0;
  operands[maskAt] = Literal(isZero ? others : others | kConstOffset);
  if (isZero) operands.erase(operands.begin() + static_cast<std::ptrdiff_t>(offsetAt));
  if (isZero && others == 0) operands.resize(maskAt);
  return site.become(site->op(), operands);
}

}  // namespace spvopt::fold

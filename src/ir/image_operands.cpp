#include "ir/image_operands.hpp"

#include <algorithm>
#include <bit>

namespace spvopt {

std::optional<ImageOffset> findImageOffset(const Instruction& instruction) {
  const Operands all = instruction.operands();
  const auto maskPosition = static_cast<std::size_t>(std::ranges::find_if(all, &Operand::isLiteral) - all.begin());
  const std::uint32_t mask = instruction.optionalMask(maskPosition);
  if (hasBit(mask, ImageOperands::Offset) == hasBit(mask, ImageOperands::ConstOffset)) return std::nullopt;
  // Arguments follow in the order of their bits, and Grad has two.
  const std::size_t earlier = std::popcount(mask & (Literal(ImageOperands::ConstOffset).word - 1)) +
                              (hasBit(mask, ImageOperands::Grad) ? 1 : 0);
  return ImageOffset{maskPosition, maskPosition + 1 + earlier};
}

}  // namespace spvopt

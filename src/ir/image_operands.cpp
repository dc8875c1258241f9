#include "ir/image_operands.hpp"

#include <algorithm>
#include <bit>

namespace spvopt {
namespace {

/// Returns nullopt unless the mask has exactly one of `kinds`.
std::optional<ImageOffset> findOffset(const Instruction& instruction, std::uint32_t kinds) {
  const Operands all = instruction.operands();
  const auto maskPosition = static_cast<std::size_t>(std::ranges::find_if(all, &Operand::isLiteral) - all.begin());
  const std::uint32_t mask = instruction.optionalMask(maskPosition);
  if (!std::has_single_bit(mask & kinds)) return std::nullopt;
  // Arguments follow in the order of their bits, and Grad has two.
  const std::size_t earlier = std::popcount(mask & ((mask & kinds) - 1)) + (hasBit(mask, ImageOperands::Grad) ? 1 : 0);
  return ImageOffset{maskPosition, maskPosition + 1 + earlier};
}

}  // namespace

std::optional<ImageOffset> findImageOffset(const Instruction& instruction) {
  return findOffset(instruction, Literal(ImageOperands::Offset).word | Literal(ImageOperands::ConstOffset).word);
}

std::optional<ImageOffset> findGatherOffsets(const Instruction& instruction) {
  return findOffset(instruction, Literal(ImageOperands::ConstOffsets).word);
}

}  // namespace spvopt

// Chains of bitcasts and of conversions between widths.
#include "edit/fold/site.hpp"

namespace spvopt::fold {
namespace {

bool isArithmetic(Type* type) { return isNumeric(type) && !type->containsStorageOnly(); }

Instruction* foldBitcast(const Site& site) {
  Instruction* x = site->operand(0);
  if (x->type() == site->type()) return site.forward(x);
  if (!site.sees(x, Op::Bitcast)) return nullptr;
  Instruction* source = x->operand(0);
  if (!isArithmetic(source->type()) || !isArithmetic(site->type())) return nullptr;
  if (source->type() == site->type()) return site.forward(source);
  // One lane count must divide the other.
  const std::uint32_t from = source->type()->laneCount();
  const std::uint32_t to = site->type()->laneCount();
  return from % to == 0 || to % from == 0 ? site.become(Op::Bitcast, {source}) : nullptr;
}

Instruction* foldIntegerWidths(const Site& site) {
  Instruction* middle = site->operand(0);
  if (!site.sees(middle, Op::UConvert, Op::SConvert)) return nullptr;
  Instruction* source = middle->operand(0);
  if (!isArithmetic(source->type()) || !isArithmetic(site->type())) return nullptr;
  const std::uint32_t from = widthOf(source);
  const std::uint32_t via = widthOf(middle);
  const std::uint32_t to = widthOf(site.instruction());
  if (to <= from && to <= via) return to == from ? site.forward(source) : site.become(site->op(), {source});
  if (via < from) {
    const bool masks = to == from && site->is(Op::UConvert);
    return masks ? site.become(Op::BitwiseAnd, {source, site.constant(onesOf(via))}) : nullptr;
  }
  // The first extension decides the new bits, unless zeros follow signs. OpUConvert needs an unsigned result.
  if (to > via && site->is(Op::UConvert) && middle->is(Op::SConvert)) return nullptr;
  if (middle->is(Op::UConvert) && site->type()->scalarType()->isSigned()) return nullptr;
  return site.become(middle->op(), {source});
}

/// Widening is exact, so a conversion may start from the narrow value.
Instruction* foldFloatWidths(const Site& site) {
  Instruction* middle = site->operand(0);
  if (!site.folder().mayRewriteFloats() || !site.sees(middle, Op::FConvert) || !isNumeric(middle->type()))
    return nullptr;
  Instruction* source = middle->operand(0);
  if (!isArithmetic(source->type()) || !isArithmetic(site->type()) || widthOf(source) > widthOf(middle)) return nullptr;
  return source->type() == site->type() ? site.forward(source) : site.become(Op::FConvert, {source});
}

}  // namespace

Instruction* foldConversion(const Site& site) {
  if (site->is(Op::Bitcast)) return foldBitcast(site);
  return site->is(Op::FConvert) ? foldFloatWidths(site) : foldIntegerWidths(site);
}

}  // namespace spvopt::fold

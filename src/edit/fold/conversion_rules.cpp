// Chains of bitcasts and of conversions between widths.
#include "edit/fold/site.hpp"
#include "ir/comparison.hpp"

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
  if (!site.folder().hasDefaultFloats() || !site.sees(middle, Op::FConvert) || !isNumeric(middle->type()))
    return nullptr;
  Instruction* source = middle->operand(0);
  if (!isArithmetic(source->type()) || !isArithmetic(site->type()) || widthOf(source) > widthOf(middle)) return nullptr;
  return source->type() == site->type() ? site.forward(source) : site.become(Op::FConvert, {source});
}

/// Whether the opcode alone says how its integer operands are read.
bool ignoresSignedness(const Instruction& instruction) {
  return instruction.is(Op::IAdd, Op::ISub, Op::IMul, Op::SNegate, Op::Not, Op::BitwiseAnd, Op::BitwiseOr,
                        Op::BitwiseXor, Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic,
                        Op::ConvertSToF, Op::ConvertUToF, Op::AccessChain, Op::InBoundsAccessChain) ||
         Comparison::of(instruction.op());
}

}  // namespace

Instruction* foldConversion(const Site& site) {
  if (site->is(Op::Bitcast)) return foldBitcast(site);
  return site->is(Op::FConvert) ? foldFloatWidths(site) : foldIntegerWidths(site);
}

Instruction* foldSignednessCasts(const Site& site) {
  for (std::uint32_t i = 0; i < site->operandCount(); ++i) {
    if (site->operands()[i].isLiteral()) return nullptr;
    Instruction* cast = site->operand(i);
    // A relaxed integer is extended by the signedness of its type.
    if (!cast->is(Op::Bitcast) || cast->isDecorated() || site->hasDecoration(Decoration::RelaxedPrecision)) continue;
    if (!ignoresSignedness(*site.instruction())) return nullptr;
    if (cast->operand(0) == cast || !haveSameIntegerShape(cast->type(), cast->operand(0)->type())) continue;
    site->setOperand(i, cast->operand(0));
    return site.instruction();
  }
  return nullptr;
}

}  // namespace spvopt::fold

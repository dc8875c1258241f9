#include "edit/fold/site.hpp"

#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/signedness.hpp"

namespace spvopt::fold {
namespace {

bool promisesNoWrap(const Annotation& annotation) {
  return !annotation.isName() &&
         (annotation.decoration() == Decoration::NoSignedWrap || annotation.decoration() == Decoration::NoUnsignedWrap);
}

}  // namespace

bool hasPlainDecorations(const Instruction& instruction, std::optional<Decoration> apartFrom) {
  for (const Annotation& annotation : instruction.annotations()) {
    if (annotation.isName() || promisesNoWrap(annotation)) continue;
    const Decoration decoration = annotation.decoration();
    if (decoration != Decoration::RelaxedPrecision && decoration != Decoration::NonUniform &&
        decoration != Decoration::NoContraction && decoration != apartFrom) {
      return false;
    }
  }
  return true;
}

bool haveSameIntegerShape(Type* a, Type* b) {
  return a->scalarType()->isInt() && b->scalarType()->isInt() && a->laneCount() == b->laneCount() &&
         a->scalarType()->width() == b->scalarType()->width();
}

Pair Pair::constantLast() const { return isConstant(left) ? swapped() : *this; }

bool Site::seesThroughDecorations(const Instruction* value) const {
  if (value->hasDecoration(Decoration::NonUniform) && !at_->hasDecoration(Decoration::NonUniform)) return false;
  if (value->hasDecoration(Decoration::NoContraction)) return false;
  const bool onlyMovesData =
      value->is(Op::CompositeExtract, Op::CompositeInsert, Op::CompositeConstruct, Op::VectorShuffle, Op::CopyLogical);
  const bool losesPrecision =
      at_->hasDecoration(Decoration::RelaxedPrecision) && !value->hasDecoration(Decoration::RelaxedPrecision);
  if (losesPrecision && !onlyMovesData) return false;
  // Only the rules of --fast-math look at a site with this decoration, and they check the modes of both operations.
  constexpr Decoration kMode = Decoration::FPFastMathMode;
  return at_->hasDecoration(kMode) ? hasPlainDecorations(*value, kMode) : hasPlainDecorations(*value);
}

Instruction* Site::floatConstant(const std::function<Real(std::uint32_t)>& laneOf) const {
  std::optional<Numbers> numbers = zerosOf(at_->type());
  if (!numbers) return nullptr;
  const bool mayBeHalf = at_->hasDecoration(Decoration::RelaxedPrecision);
  for (std::uint32_t i = 0; i < numbers->count; ++i) {
    const Real lane = laneOf(i);
    const std::optional<std::uint64_t> bits = lane.bits();
    if (!bits || (mayBeHalf && lane.value() != 0 && !std::isnormal(Real(lane.value(), 16).value()))) return nullptr;
    numbers->bits[i] = *bits;
  }
  return makeConstant(module_, at_->type(), *numbers);
}

Instruction* Site::forward(Instruction* value) const {
  if (value == at_ || isSameBlockOnly(*value)) return nullptr;
  // A parameter or a variable cannot take the decoration over.
  if (at_->hasDecoration(Decoration::NonUniform) && !value->block() && !isConstant(value)) return nullptr;
  if (value->type() == at_->type()) return value;
  return haveSameIntegerShape(value->type(), at_->type()) ? become(Op::Bitcast, {value}) : nullptr;
}

Instruction* Site::constant(std::uint64_t bits) const {
  return isNumeric(at_->type()) ? splatConstant(module_, at_->type(), bits) : nullptr;
}

Instruction* Site::become(Op op, Operands operands) const {
  if (isOperation(*at_, op, at_->type(), operands) || !hasImpliedSignedness(op, at_->type(), operands)) return nullptr;
  if (at_->hasDecoration(Decoration::NoSignedWrap) || at_->hasDecoration(Decoration::NoUnsignedWrap)) {
    module_.removeAnnotations(at_, promisesNoWrap);
  }
  module_.rewrite(at_, op, operands);
  return at_;
}

}  // namespace spvopt::fold

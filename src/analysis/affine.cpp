#include "analysis/affine.hpp"

#include <algorithm>

#include "analysis/pointer_path.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

// Past these limits a value becomes a symbol of its own, which is still exact.
constexpr int kDeepest = 48;
constexpr std::size_t kMostTerms = 24;

constexpr std::uint64_t kLargest = 0x7FFFFFFF;

bool holdsInt32(const Instruction& value) {
  const Type* scalar = value.type()->scalarType();
  return scalar->isInt() && scalar->width() == 32;
}

std::optional<std::uint32_t> ifSmall(std::uint64_t number) {
  return number <= kLargest ? std::optional(static_cast<std::uint32_t>(number)) : std::nullopt;
}

std::optional<std::uint32_t> least(std::optional<std::uint32_t> a, std::optional<std::uint32_t> b) {
  return a && (!b || *a < *b) ? a : b;
}

}  // namespace

AffineIndices::AffineIndices(const Function& function, std::optional<WorkgroupSize> size)
    : flow_(controlFlowOf(function)), size_(size) {}

std::optional<IndexForm> AffineIndices::formOf(Instruction* value) {
  if (!value->type()->isInt()) return std::nullopt;
  if (holdsInt32(*value)) return laneForm(value, 0, 0);
  const std::optional<std::uint32_t> constant = ifSmall(constantIndex(value).value_or(kLargest + 1));
  return constant ? std::optional(IndexForm(*constant)) : std::nullopt;
}

// Every operation that a form follows is exact in its low bits, so forms also tell integers of other widths apart.
bool AffineIndices::differByConstant(Instruction* a, Instruction* b) {
  if (a == b || isConstant(a) || isConstant(b) || a->type()->width() != b->type()->width()) return false;
  const auto cachedForm = [&](Instruction* value) -> const IndexForm& {
    const std::uint64_t key = Symbol{Symbol::Value, 0, value}.key();
    const auto known = forms_.find(key);
    return known != forms_.end() ? known->second : forms_[key] = laneForm(value, 0, 0);
  };
  const std::int64_t distance = cachedForm(a).distanceTo(cachedForm(b)).value_or(0);
  return asSigned(distance, a->type()->width()) != 0;
}

const Loop& AffineIndices::loop(Block* header) {
  const auto [at, isNew] = loops_.try_emplace(header);
  if (isNew) at->second = analyzeLoop(*flow_, header);
  return at->second;
}

IndexForm AffineIndices::laneForm(Instruction* value, std::uint32_t lane, int depth) {
  value = value->resolved();
  if (value->is(Op::Constant, Op::ConstantNull)) return IndexForm(constantBits(value).value_or(0));
  const Symbol self{Symbol::Value, lane, value};
  if (const auto known = forms_.find(self.key()); known != forms_.end()) return known->second;
  if (depth == kDeepest) return IndexForm(self);
  std::optional<IndexForm> form = arithmeticForm(value, lane, depth + 1);
  if (!form) form = movedForm(value, lane, depth + 1);
  return forms_[self.key()] = form && form->terms().size() <= kMostTerms ? *form : IndexForm(self);
}

std::optional<IndexForm> AffineIndices::arithmeticForm(Instruction* value, std::uint32_t lane, int depth) {
  const auto operand = [&](std::size_t i) { return laneForm(value->operand(i), lane, depth); };
  switch (value->op()) {
  case Op::IAdd: return operand(0) + operand(1);
  case Op::ISub: return operand(0) - operand(1);
  case Op::IMul: return operand(0).times(operand(1));
  case Op::SNegate: return operand(0) * -1;
  case Op::Not: return operand(0) * -1 - IndexForm(1);
  case Op::ShiftLeftLogical: {
    const std::int64_t amount = holdsInt32(*value->operand(1)) ? operand(1).asConstant().value_or(-1) : -1;
    if (amount < 0 || amount >= 32) return std::nullopt;
    return operand(0) * (std::int64_t{1} << amount);
  }
  case Op::Phi: return counterForm(value, depth);
  case Op::Load: return builtInForm(value->operand(0), lane);
  default: return std::nullopt;
  }
}

// Follows a lane through the operations that only move it.
std::optional<IndexForm> AffineIndices::movedForm(Instruction* value, std::uint32_t lane, int depth) {
  const auto laneAmong = [&](Operands parts, std::uint32_t wanted) -> std::optional<IndexForm> {
    for (Instruction* part : ValueRange(parts)) {
      if (wanted < part->type()->laneCount()) return laneForm(part, wanted, depth);
      wanted -= part->type()->laneCount();
    }
    return std::nullopt;
  };
  switch (value->op()) {
  case Op::CopyObject:
  case Op::Bitcast:
    return holdsInt32(*value) && holdsInt32(*value->operand(0)) ? laneAmong(value->operands(), lane) : std::nullopt;
  case Op::ConstantComposite:
  case Op::CompositeConstruct: return laneAmong(value->operands(), lane);
  case Op::VectorShuffle: return laneAmong(value->operands(), value->literal(2 + lane));
  case Op::CompositeInsert:
    return lane == value->literal(2) ? laneForm(value->operand(0), 0, depth) : laneForm(value->operand(1), lane, depth);
  case Op::CompositeExtract:
    return value->operand(0)->type()->isVector() ? laneAmong(value->operands(), value->literal(1)) : std::nullopt;
  default: return std::nullopt;
  }
}

std::optional<IndexForm> AffineIndices::counterForm(Instruction* phi, int depth) {
  if (!phi->block()->isLoopHeader() || !flow_->isReachable(phi->block())) return std::nullopt;
  for (const InductionVariable& counter : loop(phi->block()).inductionVariables) {
    if (counter.phi != phi) continue;
    const IndexForm iteration(Symbol::iterationOf(phi->block()));
    const std::optional<IndexForm> distance = laneForm(counter.step, 0, depth).times(iteration);
    if (distance) return laneForm(counter.start, 0, depth) + *distance * (counter.subtracts ? -1 : 1);
  }
  return std::nullopt;
}

std::optional<IndexForm> AffineIndices::builtInForm(Instruction* pointer, std::uint32_t lane) const {
  const std::optional<BuiltIn> builtIn = builtInOf(pointer);
  if (!builtIn) return std::nullopt;
  const PointerPath path(pointer);
  const std::uint64_t component = path.indices().empty() ? lane : constantIndex(path.indices()[0]).value_or(3);
  if (component >= 3) return std::nullopt;
  const auto axis = static_cast<std::uint32_t>(component);
  const IndexForm workgroup(Symbol{Symbol::WorkgroupId, axis});
  if (builtIn == BuiltIn::WorkgroupId) return workgroup;
  if (builtIn == BuiltIn::LocalInvocationId) return localId(axis);
  if (!size_) return std::nullopt;
  if (builtIn == BuiltIn::GlobalInvocationId) return workgroup * size_->axes[axis] + localId(axis);
  if (builtIn != BuiltIn::LocalInvocationIndex) return std::nullopt;
  return (localId(2) * size_->axes[1] + localId(1)) * size_->axes[0] + localId(0);
}

IndexForm AffineIndices::localId(std::uint32_t axis) const {
  return size_ && size_->axes[axis] == 1 ? IndexForm() : IndexForm(Symbol{Symbol::LocalId, axis});
}

std::optional<std::uint32_t> AffineIndices::maximumAt(Symbol symbol, const Block* block) {
  if (symbol.kind != Symbol::Iteration) return maximum(symbol);
  std::optional<std::uint32_t> greatest;
  for (const ExitTest& test : loop(symbol.value->asBlock()).exitTests) {
    const std::optional<std::uint64_t> passes = test.passCount();
    if (!passes) continue;
    const bool hasPassed = block && block != test.block && flow_->dominates(test.block, block) &&
                           flow_->contains(symbol.value->asBlock(), block);
    greatest = least(greatest, ifSmall(hasPassed && *passes > 0 ? *passes - 1 : *passes));
  }
  return greatest;
}

std::optional<std::uint32_t> AffineIndices::maximum(Symbol symbol, int depth) {
  switch (symbol.kind) {
  case Symbol::LocalId: return size_ ? std::optional(size_->axes[symbol.lane] - 1) : std::nullopt;
  case Symbol::WorkgroupId: return std::nullopt;
  case Symbol::Iteration: return maximumAt(symbol, nullptr);
  case Symbol::Value: break;
  }
  if (const auto known = maxima_.find(symbol.key()); known != maxima_.end()) return known->second;
  const auto greatest = depth == kDeepest ? std::nullopt : operationMaximum(symbol.value, symbol.lane, depth + 1);
  return maxima_[symbol.key()] = greatest;
}

std::optional<std::uint32_t> AffineIndices::maximum(const IndexForm& form, int depth) {
  std::uint64_t sum = 0;
  for (const IndexForm::Term& term : form.terms()) {
    std::uint64_t product = term.coefficient;
    for (const Symbol& factor : term.monomial.factors()) {
      const std::optional<std::uint32_t> greatest = maximum(factor, depth);
      if (!greatest || product > kLargest) return std::nullopt;
      product *= *greatest;
    }
    if (product > kLargest) return std::nullopt;
    sum += product;
  }
  return ifSmall(sum);
}

std::optional<std::uint32_t> AffineIndices::operationMaximum(Instruction* value, std::uint32_t lane, int depth) {
  const auto greatest = [&](std::size_t i) { return maximum(laneForm(value->operand(i), lane, 0), depth); };
  const auto constant = [&](std::size_t i) {
    return holdsInt32(*value->operand(i)) ? laneForm(value->operand(i), lane, 0).asConstant().value_or(-1) : -1;
  };
  if (value->is(Op::BitwiseAnd)) return least(greatest(0), greatest(1));
  if (value->glslOp() == Glsl::UMin) return least(greatest(2), greatest(3));
  if (value->glslOp() == Glsl::UClamp) return greatest(4);
  if (value->glslOp() == Glsl::SClamp) return constant(3) >= 0 ? greatest(4) : std::nullopt;
  if (!value->is(Op::UMod, Op::SMod, Op::SRem, Op::UDiv, Op::SDiv, Op::ShiftRightLogical, Op::ShiftRightArithmetic)) {
    return std::nullopt;
  }
  const std::int64_t right = constant(1);
  const std::optional<std::uint32_t> left = greatest(0);
  // Vulkan leaves a signed remainder of a negative number undefined.
  if (right <= 0 || (!left && !value->is(Op::UMod, Op::UDiv, Op::ShiftRightLogical))) return std::nullopt;
  if (value->is(Op::UMod, Op::SMod, Op::SRem)) return ifSmall(right - 1);
  const std::uint64_t dividend = left.value_or(0xFFFFFFFF);
  if (value->is(Op::UDiv, Op::SDiv)) return ifSmall(dividend / right);
  return right < 32 ? ifSmall(dividend >> right) : std::nullopt;
}

}  // namespace spvopt

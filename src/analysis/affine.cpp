#include "analysis/affine.hpp"

#include <algorithm>

#include "analysis/aliasing.hpp"
#include "analysis/pointer_path.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

// Past these limits a value becomes a symbol of its own, which is still exact.
constexpr int kMaxDepth = 48;
constexpr std::size_t kMaxTerms = 24;

bool holdsInt32(const Instruction& value) {
  const Type* scalar = value.type()->scalarType();
  return scalar->isInt() && scalar->width() == 32;
}

/// Whether `value` loads a push constant, or a member of a uniform buffer, from a constant address.
bool isParameter(const Instruction& value) {
  if (!isMovableLoad(value)) return false;
  const PointerPath path(value.operand(0));
  return path.isFixed() && (path.storageClass() == StorageClass::PushConstant || isUniformBuffer(*path.root()));
}

/// Beside a counter of its own, a loop may have one whose step each trip loads again, as in `index += params.pitch`.
std::optional<InductionVariable> counterOf(const Loop& loop, Instruction* phi) {
  const auto known = std::ranges::find(loop.inductionVariables, phi, &InductionVariable::phi);
  if (known != loop.inductionVariables.end()) return *known;
  return loop.inductionVariables.empty() ? std::nullopt : asInductionVariable(loop, phi, isParameter);
}

}  // namespace

AffineIndices::AffineIndices(const Function& function, std::optional<WorkgroupSize> size)
    : flow_(controlFlowOf(function)), size_(size) {}

std::optional<IndexForm> AffineIndices::formOf(Instruction* value, std::uint32_t lane) {
  return holdsInt32(*value) ? std::optional(laneForm(value, lane, 0)) : std::nullopt;
}

std::optional<IndexForm> AffineIndices::formOf(Instruction* value) {
  if (!value->type()->isInt()) return std::nullopt;
  const std::optional<std::uint64_t> constant = constantIndex(value);
  return constant && *constant < signBitOf(32) ? IndexForm(*constant) : formOf(value, 0);
}

// Every operation that a form follows is exact in its low bits, so forms also tell integers of other widths apart.
bool AffineIndices::differByConstant(Instruction* a, Instruction* b) {
  if (a == b || isConstant(a) || isConstant(b) || a->type()->width() != b->type()->width()) return false;
  const std::int64_t distance = laneForm(a, 0, 0).distanceTo(laneForm(b, 0, 0)).value_or(0);
  return asSigned(distance, a->type()->width()) != 0;
}

const Loop& AffineIndices::loop(Block* header) {
  const auto [at, isNew] = loops_.try_emplace(header);
  if (isNew) at->second = analyzeLoop(*flow_, header);
  return at->second;
}

const IndexForm& AffineIndices::laneForm(Instruction* value, std::uint32_t lane, int depth) {
  value = value->resolved();
  const Symbol self{Symbol::Value, lane, value};
  if (const auto known = forms_.find(self.key()); known != forms_.end()) return known->second;
  std::optional<IndexForm> form;
  if (value->is(Op::Constant, Op::ConstantNull)) form = IndexForm(constantBits(value).value_or(0));
  if (!form && depth == kMaxDepth) return cutOff_.emplace_back(self);
  if (!form) form = arithmeticForm(value, lane, depth + 1);
  if (!form) form = movedForm(value, lane, depth + 1);
  if (!form || form->terms().size() > kMaxTerms) form = IndexForm(self);
  return forms_.try_emplace(self.key(), std::move(*form)).first->second;
}

std::optional<IndexForm> AffineIndices::arithmeticForm(Instruction* value, std::uint32_t lane, int depth) {
  const auto operand = [&](std::size_t i) -> const IndexForm& { return laneForm(value->operand(i), lane, depth); };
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
  const std::optional<InductionVariable> counter = counterOf(loop(phi->block()), phi);
  if (!counter) return std::nullopt;
  const IndexForm iteration(Symbol::iterationOf(phi->block()));
  const std::optional<IndexForm> distance = laneForm(counter->step, 0, depth).times(iteration);
  if (!distance) return std::nullopt;
  return laneForm(counter->start, 0, depth) + *distance * (counter->subtracts ? -1 : 1);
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
  if (!size_) {
    return builtIn == BuiltIn::LocalInvocationIndex ? std::optional(localId(Symbol::kAllAxes)) : std::nullopt;
  }
  if (builtIn == BuiltIn::GlobalInvocationId) return workgroup * size_->axes[axis] + localId(axis);
  if (builtIn != BuiltIn::LocalInvocationIndex) return std::nullopt;
  return (localId(2) * size_->axes[1] + localId(1)) * size_->axes[0] + localId(0);
}

IndexForm AffineIndices::localId(std::uint32_t axis) const {
  return size_ && size_->axes[axis] == 1 ? IndexForm() : IndexForm(Symbol{Symbol::LocalId, axis});
}

}  // namespace spvopt

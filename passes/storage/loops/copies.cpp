#include "passes/storage/loops/copies.hpp"

#include <algorithm>

#include "edit/builder.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

PromotedRegion describe(const PromotionPlan& region) {
  PromotedRegion described{
      .source = region.box.path.root(), .elementType = region.elementType, .elementCount = region.elementCount};
  described.shape = region.layout.shape();
  return described;
}

}  // namespace

Instruction* testBits(Instruction* position, Instruction* mask, Instruction* bits) {
  Builder builder(position);
  Instruction* common = builder.binary(Op::BitwiseAnd, mask, bits);
  return builder.compare(Op::INotEqual, common, u32Constant(builder.module(), 0));
}

std::vector<Operand> memoryOperandsOf(const PromotionPlan& region) {
  std::uint32_t mask = 0;
  std::uint32_t alignment = ~0U;
  for (const PlannedAccess& access : region.accesses) {
    const std::uint32_t at = access.isWrite() ? 2 : 1;
    const std::uint32_t own = access.instruction->optionalMask(at);
    mask |= own & Literal(MemoryAccess::NonPrivatePointer).word;
    alignment = std::min(alignment, hasBit(own, MemoryAccess::Aligned) ? access.instruction->literal(at + 1) : 0);
    if (access.lane != PlannedAccess::kWhole && alignment != 0) {
      alignment = std::min(alignment, region.elementType->width() / 8);
    }
  }
  if (alignment != 0) return {Literal(mask | Literal(MemoryAccess::Aligned).word), Literal(alignment)};
  return mask != 0 ? std::vector<Operand>{Literal(mask)} : std::vector<Operand>();
}

StagedRegion::StagedRegion(PromotionEngine& engine, Function& function, PromotionPlan& plan)
    : region(plan), promotion(engine, function, describe(plan)), module_(function.module()) {}

bool StagedRegion::stage() {
  if (!promotion.allocate()) return false;
  if (region.in.elements != 0) {
    in_ = promotion.copyIn(planFor(region.in.elements, false));
    if (!in_) return false;
  }
  if (region.hasLazyReads()) {
    lazy_ = promotion.copyIn(planForOneElement());
    if (!lazy_) return false;
  }
  if (region.out.elements == 0) return true;
  out_ = promotion.copyOut(planFor(region.out.elements, region.out.needsFlags && region.elementCount > 1));
  return out_ != nullptr;
}

// The walk is unrolled, so that mem2reg sees constant slots. Its inputs are the origin and, if it is masked, the mask.
CopyPlan StagedRegion::planFor(ElementSet elements, bool isMasked) const {
  const PointerPath path(region.accesses[0].instruction->operand(0));
  CopyPlan plan{.inputTypes = {path.root()->type()}, .originalOperands = memoryOperandsOf(region)};
  for (const Instruction* index : path.indices()) plan.inputTypes.push_back(index->type());
  if (region.box.pitch) plan.inputTypes.push_back(region.box.pitch->symbol.value->type());
  if (isMasked) plan.inputTypes.push_back(u32Type(module_));

  plan.walk = [=, this](Instruction* position, Values inputs, CopyPlan::Elements wanted, const CopyPlan::Visit& visit) {
    for (std::uint32_t slot = 0; slot < region.elementCount; ++slot) {
      if (wanted == CopyPlan::Elements::All) visit(position, u32Constant(module_, slot), nullptr);
      if (wanted == CopyPlan::Elements::All || (elements >> slot & 1) == 0) continue;
      Instruction* at = position;
      if (isMasked) at = insertIf(position, testBits(position, inputs.back(), u32Constant(module_, 1U << slot)));
      Instruction* original = elementPointer(at, inputs.first(inputs.size() - (isMasked ? 1 : 0)), slot);
      visit(at, u32Constant(module_, slot), original);
    }
  };
  return plan;
}

// Its inputs are the pointer to the element and its slot.
CopyPlan StagedRegion::planForOneElement() const {
  Type* pointer = pointerType(module_, region.box.path.storageClass(), region.elementType);
  return {.inputTypes = {pointer, u32Type(module_)},
          .walk =
              [](Instruction* position, Values inputs, CopyPlan::Elements wanted, const CopyPlan::Visit& visit) {
                visit(position, inputs[1], wanted == CopyPlan::Elements::All ? nullptr : inputs[0]);
              },
          .originalOperands = memoryOperandsOf(region)};
}

Instruction* StagedRegion::elementPointer(Instruction* position, Values origin, std::uint32_t slot) const {
  std::vector<std::int64_t> offsets = region.offsetsOf(slot);
  const PlannedAccess& first = region.accesses[0];
  const PointerPath path(first.instruction->operand(0));
  Builder builder(position);
  std::vector<Instruction*> starts(origin.begin() + 1, origin.end());
  if (const std::optional<RowPitch>& pitch = region.box.pitch) {
    Instruction*& start = starts[pitch->level];
    Instruction* rows = scalarConstant(module_, start->type(), static_cast<std::uint64_t>(offsets[pitch->level]));
    Instruction* distance = builder.binary(Op::IMul, pitch->valueAs(builder, starts.back(), start->type()), rows);
    start = builder.binary(Op::IAdd, start, distance);
    starts.pop_back();
    offsets.erase(offsets.begin() + static_cast<std::ptrdiff_t>(pitch->level));
  }
  std::vector<Operand> indices;
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const bool isLane = i == starts.size();
    if (isLane || (isConstant(path.indices()[i]) && !region.box.isSplitAt(i))) {
      const std::size_t level = i + (region.box.pitch && region.box.pitch->level < i ? 1 : 0);
      const auto index = static_cast<std::uint32_t>(first.indices[level].base.coefficient({}) + offsets[i]);
      indices.emplace_back(!isLane && offsets[i] == 0 ? path.indices()[i] : u32Constant(module_, index));
    } else if (offsets[i] == 0) {
      indices.emplace_back(starts[i]);
    } else {
      Instruction* offset = scalarConstant(module_, starts[i]->type(), static_cast<std::uint64_t>(offsets[i]));
      indices.emplace_back(builder.binary(Op::IAdd, starts[i], offset));
    }
  }
  Instruction* pointer = builder.accessChain(origin[0], indices);
  if (!indices.empty() && isNonUniform(*first.instruction)) module_.decorate(pointer, Decoration::NonUniform);
  return pointer;
}

void StagedRegion::placeCopyIn(Instruction* position) const {
  if (region.origin) in_->placeBefore(position, region.origin->emit(position));
}

void StagedRegion::placeCopyOut(Instruction* position, Instruction* written) const {
  if (!region.origin) return;
  std::vector<Instruction*> inputs = region.origin->emit(position);
  if (written) inputs.push_back(written);
  out_->placeBefore(position, inputs);
}

void StagedRegion::placeLazyCopy(Instruction* position, Instruction* pointer, Instruction* slot) const {
  lazy_->placeBefore(position, std::array{pointer, slot});
}

}  // namespace spvopt

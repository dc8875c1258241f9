#include "passes/copy_to_workgroup/tile_copy.hpp"

#include <algorithm>

#include "edit/cfg_edit.hpp"
#include "edit/fold/numbers.hpp"
#include "edit/logical_copy.hpp"
#include "edit/promotion/callback_builder.hpp"
#include "edit/structured.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt::tiling {
namespace {

/// Adds `else {}` to an `if`, and returns the position for it.
Instruction* insertElse(Block* header) { return splitEdge(header, header->merge())->terminator(); }

/// The walk of one copy. The invocations share the box's elements in the order of their addresses.
class TileWalk {
 public:
  /// With `flags`, only the elements that have theirs set are copied. With a `padding`, those that are not get it.
  TileWalk(const StagedTile& staged, const WorkgroupCode& code, bool isMasked, Instruction* flags,
           std::optional<double> padding)
      : tile_(*staged.tile),
        contents_(tile_.contents),
        module_(contents_.model().instruction->block()->function()->module()),
        code_(code),
        storage_(staged.promotion->storage()),
        isMasked_(isMasked),
        flags_(flags),
        padding_(padding) {}

  void operator()(Instruction* position, Values inputs, CopyPlan::Elements elements, const CopyPlan::Visit& visit) {
    // A callback that fills the tile itself has chosen its own padding.
    if (elements == CopyPlan::Elements::All) padding_.reset();
    const auto count = static_cast<std::uint32_t>(contents_.region.elementCount());
    code_.shareOut(position, inputs[0], count, [&](Instruction* at, Instruction* item, std::uint32_t offset) {
      const Element element = locate(at, item, offset, inputs.subspan(2));
      if (elements == CopyPlan::Elements::All) return visit(at, element.slot, nullptr);
      if (Instruction* isCopied = maskOf(at, inputs[1], element)) {
        Block* header = at->block();
        at = insertIf(at, isCopied);
        if (padding_) pad(insertElse(header), element.slot);
      }
      visit(at, element.slot, pointerTo(at, inputs[1], element.indices));
    });
  }

 private:
  struct Element {
    Instruction* slot;
    /// One for each level.
    std::vector<Operand> indices;
  };

  Instruction* number(std::int64_t value) const { return u32Constant(module_, static_cast<std::uint32_t>(value)); }

  /// Whether adding a round's offset to the local index carries into no coordinate. All rounds then share the
  /// divisions.
  bool roundsAreAligned() const {
    const std::vector<std::uint32_t> shape = contents_.region.shape();
    std::uint64_t inner = 1;
    for (std::size_t i = shape.size(); i-- > 1;) {
      inner *= shape[i];
      if (inner % code_.invocations() != 0 && code_.invocations() % inner != 0) return false;
    }
    return true;
  }

  Element locate(Instruction* position, Instruction* item, std::uint32_t offset, Values originsAndStrides) const {
    const std::vector<Level>& levels = contents_.model().levels;
    Builder builder(position);
    if (!roundsAreAligned()) item = builder.binary(Op::IAdd, item, number(std::exchange(offset, 0)));
    // The parts that depend on the invocation are summed apart from those that depend on the round.
    std::vector<Sum> ownParts(levels.size(), Sum(builder));
    std::vector<Sum> roundParts = ownParts;
    Sum slot(builder);
    std::uint32_t roundSlot = 0;
    std::size_t axesLeft = contents_.region.shape().size();
    for (std::size_t i = contents_.region.dimensions.size(); i-- > 0;) {
      const AccessRegion::Dimension& dimension = contents_.region.dimensions[i];
      const auto extent = static_cast<std::uint32_t>(dimension.extent());
      if (extent == 1) continue;
      Instruction* coordinate = --axesLeft > 0 ? builder.binary(Op::UMod, item, number(extent)) : item;
      Instruction* stride = originsAndStrides[levels.size() + i];
      ownParts[dimension.level].add(builder.binary(Op::IMul, coordinate, stride));
      roundParts[dimension.level].add(stride, offset % extent);
      slot.add(coordinate, tile_.pitches[i]);
      roundSlot += offset % extent * tile_.pitches[i];
      item = builder.binary(Op::UDiv, item, number(extent));
      offset /= extent;
    }
    slot.add(nullptr, roundSlot);
    Element element{slot.total(), {}};
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (levels[i].kind == Level::Member) {
        element.indices.emplace_back(levels[i].index);
        continue;
      }
      Instruction* index = builder.binary(Op::IAdd, originsAndStrides[i], ownParts[i].total());
      element.indices.emplace_back(builder.binary(Op::IAdd, index, roundParts[i].total()));
    }
    return element;
  }

  /// Null if every element is copied.
  Instruction* maskOf(Instruction* position, Instruction* root, const Element& element) const {
    Builder builder(position);
    Instruction* mask = flags_ ? code_.testFlag(position, flags_, element.slot) : nullptr;
    if (!isMasked_) return mask;
    for (std::size_t i = 0; i < element.indices.size(); ++i) {
      if (!contents_.model().levels[i].canVary() || isSurelyInside(i)) continue;
      Instruction* isInside =
          builder.compare(Op::ULessThan, element.indices[i].value(), lengthAt(builder, root, element, i));
      mask = mask ? builder.binary(Op::LogicalAnd, mask, isInside) : isInside;
    }
    return mask;
  }

  bool isSurelyInside(std::size_t level) const {
    const std::optional<std::int64_t> origin = contents_.region.origins[level].asConstant();
    const auto offsets = contents_.region.offsetsAt(level);
    if (!origin || !offsets || (tile_.slides && !contents_.advances[level].isZero())) return false;
    return *origin + offsets->first >= 0 &&
           *origin + offsets->second < contents_.model().levels[level].composite->memberCount();
  }

  Instruction* lengthAt(Builder& builder, Instruction* root, const Element& element, std::size_t level) const {
    const std::vector<Level>& levels = contents_.model().levels;
    const Type* composite = levels[level].composite;
    if (composite->memberCount() > 0) return number(composite->memberCount());
    if (composite->isArray()) {
      Instruction* length = composite->operand(1);
      return length->type()->width() == 32 ? withSignedness(builder, length, false)
                                           : builder.emit(Op::UConvert, u32Type(module_), {length});
    }
    Instruction* block = builder.accessChain(root, Operands(std::span(element.indices).first(level - 1)));
    const auto member = static_cast<std::uint32_t>(constantIndex(levels[level - 1].index).value_or(0));
    return builder.emit(Op::ArrayLength, u32Type(module_), {block, Literal(member)});
  }

  Instruction* pointerTo(Instruction* position, Instruction* root, std::vector<Operand> indices) const {
    const std::vector<Level>& levels = contents_.model().levels;
    Builder builder(position);
    // Drivers extend an index by its type's sign, and behind a physical pointer a negative one can be right.
    for (std::size_t i = 0; i < levels.size() && contents_.model().isPhysical(); ++i) {
      Type* type = levels[i].index->type();
      if (levels[i].canVary() && type->isSigned())
        indices[i] = builder.emit(Op::Bitcast, intType(module_, 32, true), {indices[i]});
    }
    if (levels.empty() || levels[0].kind != Level::PointerOffset) return builder.accessChain(root, indices);
    Instruction* moved = builder.emit(Op::PtrAccessChain, root->type(), {root, indices[0]});
    return builder.accessChain(moved, Operands(std::span<const Operand>(indices).subspan(1)));
  }

  void pad(Instruction* position, Instruction* slot) const {
    Builder builder(position);
    Instruction* pointer = storageSlot(builder, storage_, contents_.model().tileElement(), slot);
    Instruction* value = filledConstant(module_, pointer->type()->pointee(), [&](const Type& scalar) {
      return scalar.isFloat()
                 ? fold::encodeFloat(*padding_, scalar.width())
                 : static_cast<std::uint64_t>(static_cast<std::int64_t>(std::clamp(*padding_, -9e18, 9e18)));
    });
    module_.appendOperands(builder.store(pointer, value), code_.memoryOperands());
  }

  const Tile& tile_;
  const TileContents& contents_;
  Module& module_;
  const WorkgroupCode& code_;
  Instruction* storage_;
  bool isMasked_;
  Instruction* flags_;
  std::optional<double> padding_;
};

/// What each member promises of its address, which a copy through a physical pointer must say too.
std::vector<Operand> alignmentOf(const TileContents& contents) {
  if (!contents.model().isPhysical()) return {};
  std::uint32_t alignment = 16;
  for (const TileContents::Member& member : contents.members) {
    const Instruction* load = member.access->instruction;
    alignment = std::min(alignment, hasBit(load->optionalMask(1), MemoryAccess::Aligned) ? load->literal(2) : 1);
  }
  return {Literal(MemoryAccess::Aligned), Literal(alignment)};
}

}  // namespace

bool stageCopies(StagedTile& staged, const WorkgroupCode& code, bool isMasked, double padding) {
  const TileContents& contents = staged.tile->contents;
  Module& module = contents.model().instruction->block()->function()->module();
  CopyPlan plan;
  plan.inputTypes.assign(2 + contents.region.origins.size() + contents.region.dimensions.size(), u32Type(module));
  plan.inputTypes[1] = contents.model().root->type();
  plan.originalOperands = alignmentOf(contents);
  plan.storageOperands.assign(code.memoryOperands().begin(), code.memoryOperands().end());
  if (const Instruction* widening = contents.model().widening) plan.widening = widening->op();
  if (contents.isRead()) {
    plan.walk = TileWalk(staged, code, isMasked, nullptr, padding);
    staged.copyIn = staged.promotion->copyIn(plan);
    if (!staged.copyIn) return false;
  }
  if (!contents.isWritten()) return true;
  plan.walk = TileWalk(staged, code, true, staged.flags, std::nullopt);
  staged.copyOut = staged.promotion->copyOut(plan);
  return staged.copyOut != nullptr;
}

}  // namespace spvopt::tiling

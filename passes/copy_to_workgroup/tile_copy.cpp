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
  /// With `flags`, only the elements that have theirs set are copied. With a `padding`, those outside the buffer get
  /// it.
  TileWalk(const StagedTile& staged, const WorkgroupCode& code, Instruction* flags, std::optional<double> padding)
      : tile_(*staged.tile),
        contents_(tile_.contents),
        module_(contents_.model().instruction->block()->function()->module()),
        code_(code),
        storage_(staged.promotion->storage()),
        flags_(flags),
        padding_(padding) {}

  void operator()(Instruction* position, Values inputs, CopyPlan::Elements elements, const CopyPlan::Visit& visit) {
    const auto count = static_cast<std::uint32_t>(contents_.region.elementCount());
    const WorkgroupCode::Share share = code_.shareOut(position, inputs[0], count);
    const Element element = locate(share, inputs.subspan(2));
    if (elements == CopyPlan::Elements::All) {
      // A callback that fills the tile itself has chosen its own padding.
      padding_.reset();
      return visit(share.position, element.slot, nullptr);
    }
    Instruction* at = share.position;
    if (Instruction* isCopied = maskOf(at, inputs[1], element)) {
      Block* header = at->block();
      Instruction* body = insertIf(at, isCopied);
      if (padding_) pad(insertElse(header), element.slot);
      at = body;
    }
    visit(at, element.slot, pointerTo(at, inputs[1], element.indices));
  }

 private:
  struct Element {
    Instruction* slot;
    /// One for each level.
    std::vector<Operand> indices;
  };

  Instruction* number(std::int64_t value) const { return u32Constant(module_, static_cast<std::uint32_t>(value)); }

  Element locate(const WorkgroupCode::Share& share, Values originsAndStrides) const {
    const std::vector<Level>& levels = contents_.model().levels;
    Builder builder(share.position);
    Element element{number(0), {}};
    for (std::size_t i = 0; i < levels.size(); ++i) {
      element.indices.emplace_back(levels[i].kind == Level::Member ? levels[i].index : originsAndStrides[i]);
    }
    const std::vector<std::uint32_t> shape = tile_.contents.region.shape();
    std::size_t axesLeft = shape.size();
    Instruction* rest = share.item;
    for (std::size_t i = contents_.region.dimensions.size(); i-- > 0;) {
      const AccessRegion::Dimension& dimension = contents_.region.dimensions[i];
      if (dimension.extent() == 1) continue;
      Instruction* coordinate = rest;
      if (--axesLeft > 0) {
        coordinate = builder.binary(Op::UMod, rest, number(dimension.extent()));
        rest = builder.binary(Op::UDiv, rest, number(dimension.extent()));
      }
      const auto advance = [&](Instruction* sum, Instruction* stride) {
        return builder.binary(Op::IAdd, sum, builder.binary(Op::IMul, coordinate, stride));
      };
      Operand& index = element.indices[dimension.level];
      index = advance(index.value(), originsAndStrides[levels.size() + i]);
      element.slot = advance(element.slot, number(tile_.pitches[i]));
    }
    if (tile_.slotCount == contents_.region.elementCount()) element.slot = share.item;
    return element;
  }

  /// Null if every element is copied.
  Instruction* maskOf(Instruction* position, Instruction* root, const Element& element) const {
    Builder builder(position);
    Instruction* mask = flags_ ? code_.testFlag(position, flags_, element.slot) : nullptr;
    if (contents_.model().isPhysical()) return mask;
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
      return length->type()->width() == 32 ? asUnsigned(builder, length)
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
    Instruction* pointer = storageSlot(builder, storage_, contents_.model().element, slot);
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

bool stageCopies(StagedTile& staged, const WorkgroupCode& code, double padding) {
  const TileContents& contents = staged.tile->contents;
  Module& module = contents.model().instruction->block()->function()->module();
  CopyPlan plan;
  plan.inputTypes.assign(2 + contents.region.origins.size() + contents.region.dimensions.size(), u32Type(module));
  plan.inputTypes[1] = contents.model().root->type();
  plan.originalOperands = alignmentOf(contents);
  plan.storageOperands.assign(code.memoryOperands().begin(), code.memoryOperands().end());
  if (contents.isRead()) {
    plan.walk = TileWalk(staged, code, contents.model().isPhysical() ? staged.flags : nullptr, padding);
    staged.copyIn = staged.promotion->copyIn(plan);
    if (!staged.copyIn) return false;
  }
  if (!contents.isWritten()) return true;
  plan.walk = TileWalk(staged, code, staged.flags, std::nullopt);
  staged.copyOut = staged.promotion->copyOut(plan);
  return staged.copyOut != nullptr;
}

}  // namespace spvopt::tiling

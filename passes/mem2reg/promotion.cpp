#include "passes/mem2reg/promotion.hpp"

#include <algorithm>

#include "analysis/handles.hpp"
#include "edit/builder.hpp"
#include "edit/composites.hpp"
#include "edit/copy_memory.hpp"
#include "edit/debug_info.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "passes/mem2reg/slot_layout.hpp"

namespace spvopt {
namespace {

using PartIndex = LocalAccesses::PartIndex;
using Slot = ReachingDefinitions::Slot;
constexpr PartIndex kNone = LocalAccesses::kNone;

bool allowsPhi(const Module& module, const Type& type) {
  return type.allowsPhi() || (type.isPointer() && !isHandle(module, type));
}

/// Whether `value` is defined at most once for each call, and dominates every block after the entry.
bool isFixedForFunction(const Instruction& value) {
  return !value.block() || value.block() == value.block()->function()->entry();
}

class SsaConstruction {
 public:
  SsaConstruction(Function& function, LocalAccesses& locals)
      : module_(function.module()), locals_(locals), layout_(locals), definitions_(function) {}

  void run() {
    assignSlots();
    noteEvents();
    definitions_.solve();
    refuseForbiddenPhis();

    findDeclarations();
    values_.emplace(module_, definitions_, slotValues_);
    for (std::size_t i = 0; i < locals_.accesses.size(); ++i) rewrite(locals_.accesses[i], firstEvents_[i]);
    values_->finish();
    describePhis();

    for (const LocalAccesses::Dependent& dependent : locals_.dependents) {
      if (locals_.variables[dependent.variable].isPromotable) dependent.instruction->erase();
    }
    for (const LocalAccesses::Variable& variable : locals_.variables) {
      if (variable.isPromotable) variable.instruction->erase();
    }
  }

 private:
  /// The numbers of an access's first read and write events. Its other slots follow in the order of splitParts().
  struct FirstEvents {
    std::uint32_t read;
    std::uint32_t write;
  };

  const LocalAccesses::Part& part(PartIndex index) const { return locals_.parts[index]; }
  Instruction* variableOf(PartIndex index) const { return locals_.variables[part(index).variable].instruction; }

  void assignSlots() {
    slots_.resize(locals_.parts.size());
    slotValues_.reserve(locals_.parts.size());
    for (PartIndex i = 0; i < locals_.parts.size(); ++i) {
      if (!locals_.isPromoted(i) || layout_.enclosingSlot(i) != i) continue;
      slots_[i] = definitions_.addSlot();
      slotParts_.push_back(i);
      slotValues_.push_back({.type = part(i).type, .initial = initialValue(i), .decoratedLike = variableOf(i)});
    }
  }

  Instruction* initialValue(PartIndex slot) {
    Instruction* variable = variableOf(slot);
    if (variable->operandCount() < 2) return nullptr;
    Instruction* position = variable;
    Instruction* value = variable->operand(1);
    for (const std::uint32_t member : pathBetween(kNone, slot)) {
      Instruction* known = findMember(module_, value, member);
      if (!known) {
        while (position->isVariable()) position = position->next();
        known = Builder(position).extract(value, member);
      }
      value = known;
    }
    return value;
  }

  /// Returns the member indices that lead from `above` down to `below`. kNone for `above` means the whole variable.
  std::span<const std::uint32_t> pathBetween(PartIndex above, PartIndex below) {
    path_.clear();
    for (; below != above && part(below).parent != kNone; below = part(below).parent)
      path_.push_back(part(below).member);
    std::reverse(path_.begin(), path_.end());
    return path_;
  }

  /// Returns `root` and its descendants down to the slots, breadth first, so that siblings are adjacent.
  std::span<const PartIndex> splitParts(PartIndex root) {
    subtree_.assign(1, root);
    for (std::size_t i = 0; i < subtree_.size(); ++i) {
      if (!layout_.isSplit(subtree_[i])) continue;
      const LocalAccesses::Part& parent = part(subtree_[i]);
      const std::size_t first = subtree_.size();
      subtree_.resize(first + parent.childCount);
      for (PartIndex at = parent.firstChild; at != kNone; at = part(at).nextSibling)
        subtree_[first + part(at).member] = at;
    }
    return subtree_;
  }

  void noteEvents() {
    firstEvents_.reserve(locals_.accesses.size());
    for (const auto& [instruction, read, written] : locals_.accesses) {
      FirstEvents& first = firstEvents_.emplace_back();
      Block* block = instruction->block();
      if (!definitions_.flow().isReachable(block)) continue;
      first.read = definitions_.eventCount();
      if (locals_.isPromoted(read)) noteSlots(read, block, false);
      first.write = definitions_.eventCount();
      if (locals_.isPromoted(written)) noteSlots(written, block, true);
    }
  }

  void noteSlots(PartIndex accessed, Block* block, bool isWrite) {
    for (const PartIndex at : splitParts(accessed)) {
      if (layout_.isSplit(at)) continue;
      const Slot slot = slots_[layout_.enclosingSlot(at)];
      // A store to a part of a slot also reads the slot, because the other parts keep their values.
      if (!isWrite || layout_.enclosingSlot(at) != at) definitions_.noteRead(slot, block);
      if (isWrite) definitions_.noteWrite(slot, block);
    }
  }

  /// A slot of a pointer or an image needs no phi if all its stores write one value that is available everywhere.
  void findOnlyValues() {
    std::vector<bool> varies(locals_.variables.size());
    for (const auto& [instruction, read, written] : locals_.accesses) {
      if (!locals_.isPromoted(written) ||
          part(layout_.isSplit(written) ? written : layout_.enclosingSlot(written)).type->allowsPhi())
        continue;
      if (layout_.enclosingSlot(written) != written || !instruction->is(Op::Store)) {
        varies[part(written).variable] = true;
        continue;
      }
      SsaValues::SlotValue& slot = slotValues_[static_cast<std::size_t>(slots_[written])];
      Instruction* stored = instruction->operand(1);
      if (slot.initial || !isFixedForFunction(*stored) || (slot.onlyValue && slot.onlyValue != stored)) {
        varies[part(written).variable] = true;
      }
      slot.onlyValue = stored;
    }
    for (std::size_t slot = 0; slot < slotValues_.size(); ++slot) {
      if (varies[part(slotParts_[slot]).variable]) slotValues_[slot].onlyValue = nullptr;
    }
  }

  void refuseForbiddenPhis() {
    bool searched = false;
    for (const ReachingDefinitions::PhiSite& phi : definitions_.phis()) {
      const auto slot = static_cast<std::size_t>(phi.slot);
      if (!phi.isNeeded || allowsPhi(module_, *slotValues_[slot].type)) continue;
      if (!std::exchange(searched, true)) findOnlyValues();
      if (!slotValues_[slot].onlyValue) locals_.variables[part(slotParts_[slot]).variable].isPromotable = false;
    }
  }

  void rewrite(const LocalAccesses::Access& access, FirstEvents events) {
    Instruction* instruction = access.instruction;
    const bool readsSlots = locals_.isPromoted(access.read);
    const bool writesSlots = locals_.isPromoted(access.written);
    if (!readsSlots && !writesSlots) return;
    const bool runs = definitions_.flow().isReachable(instruction->block());
    Builder builder(instruction);

    Instruction* value = nullptr;
    if (readsSlots) {
      value = runs ? read(builder, access.read, events.read) : undefValue(module_, part(access.read).type);
    } else {
      value = instruction->is(Op::Store) ? instruction->operand(1) : loadCopySource(builder, *instruction);
    }
    if (instruction->is(Op::Load)) return instruction->replaceWith(value);
    if (!writesSlots) {
      storeCopyTarget(builder, *instruction, value);
    } else if (runs) {
      describeStore(*instruction, access.written, value);
      write(builder, access.written, events.write, value);
    }
    instruction->erase();
  }

  Instruction* read(Builder& builder, PartIndex root, std::uint32_t event) {
    if (!layout_.isSplit(root)) {
      const PartIndex enclosing = layout_.enclosingSlot(root);
      Instruction* value = values_->read(event, slots_[enclosing]);
      return extractPath(builder, value, pathBetween(enclosing, root));
    }
    const std::span<const PartIndex> parts = splitParts(root);
    members_.resize(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!layout_.isSplit(parts[i])) members_[i] = values_->read(event++, slots_[parts[i]]);
    }
    std::size_t end = parts.size();
    for (std::size_t i = parts.size(); i-- > 0;) {
      if (!layout_.isSplit(parts[i])) continue;
      const LocalAccesses::Part& whole = part(parts[i]);
      end -= whole.childCount;
      members_[i] = builder.emit(Op::CompositeConstruct, whole.type, Operands(members_).subspan(end, whole.childCount));
    }
    return members_[0].value();
  }

  void write(Builder& builder, PartIndex root, std::uint32_t event, Instruction* value) {
    if (!layout_.isSplit(root)) {
      const PartIndex enclosing = layout_.enclosingSlot(root);
      if (enclosing != root) {
        Instruction* before = values_->read(event++, slots_[enclosing]);
        value = builder.insert(value, before, pathBetween(enclosing, root));
        inheritValueDecorations(module_, value, *variableOf(root));
      }
      return values_->write(event, value);
    }
    const std::span<const PartIndex> parts = splitParts(root);
    members_.assign(1, value);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Instruction* whole = members_[i].value();
      if (!layout_.isSplit(parts[i])) {
        values_->write(event++, whole);
        continue;
      }
      for (std::uint32_t member = 0; member < part(parts[i]).childCount; ++member) {
        members_.emplace_back(extractPath(builder, whole, {&member, 1}));
      }
    }
  }

  void findDeclarations() {
    Grouped<Instruction*>::Entries entries;
    for (const auto& [instruction, variable] : locals_.dependents) {
      if (instruction->isDebug()) entries.emplace_back(variable, instruction);
    }
    if (!entries.empty()) declarations_ = {locals_.variables.size(), entries};
  }

  void describeStore(Instruction& store, PartIndex written, Instruction* value) {
    for (const Instruction* declaration : declarations_[part(written).variable]) {
      createDebugValue(module_, *declaration, value, pathBetween(kNone, written))->moveBefore(&store);
    }
  }

  void describePhis() {
    for (std::size_t i = 0; i < definitions_.phis().size(); ++i) {
      Instruction* phi = values_->phi(i);
      if (!phi) continue;
      const PartIndex slot = slotParts_[static_cast<std::size_t>(definitions_.phis()[i].slot)];
      for (const Instruction* declaration : declarations_[part(slot).variable]) {
        phi->block()->insertAfter(createDebugValue(module_, *declaration, phi, pathBetween(kNone, slot)), phi);
      }
    }
  }

  Module& module_;
  LocalAccesses& locals_;
  SlotLayout layout_;
  ReachingDefinitions definitions_;
  std::vector<Slot> slots_;  // By part.
  // By slot.
  std::vector<PartIndex> slotParts_;
  std::vector<SsaValues::SlotValue> slotValues_;
  std::vector<FirstEvents> firstEvents_;  // By access.
  Grouped<Instruction*> declarations_;    // By variable.
  std::optional<SsaValues> values_;
  // Scratch space.
  std::vector<std::uint32_t> path_;
  std::vector<PartIndex> subtree_;
  std::vector<Operand> members_;
};

}  // namespace

void promoteLocals(Function& function, LocalAccesses& locals) {
  const auto isPromotable = [](const LocalAccesses::Variable& variable) { return variable.isPromotable; };
  if (std::any_of(locals.variables.begin(), locals.variables.end(), isPromotable))
    SsaConstruction(function, locals).run();
}

}  // namespace spvopt

#include "edit/ssa_repair.hpp"

#include "edit/cfg_edit.hpp"
#include "edit/ssa_values.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// Whether running it again, later, gives the same value.
bool isRecomputable(const Instruction& value) {
  if (!value.is(Op::Load)) return isMergeable(value);
  return value.operand(0)->type()->storageClass() == StorageClass::UniformConstant;
}

/// A phi or select of pointers shows that the module may have them.
bool allowsPhi(const Instruction& value) { return value.type()->allowsPhi() || value.is(Op::Phi, Op::Select); }

class SsaRepair {
 public:
  explicit SsaRepair(Function& function)
      : module_(function.module()), definitions_(function), flow_(definitions_.flow()), slots_(module_) {}

  void run() {
    for (Block* block : flow_.dominatorOrder()) {
      for (Instruction* user : block->instructions()) inspect(user);
    }
    if (brokenUses_.empty()) return;

    Grouped<std::uint32_t>::Entries entries;
    for (std::uint32_t i = 0; i < brokenUses_.size(); ++i) entries.emplace_back(brokenUses_[i].block->number(), i);
    const std::size_t blockCount = flow_.blocks()[0]->function()->blockNumberBound();
    noteEvents({blockCount, entries});
    definitions_.solve();

    SsaValues values(module_, definitions_, slotValues_);
    for (const auto& [event, value] : writes_) values.write(event, value);
    for (const BrokenUse& use : brokenUses_) use.user->setOperand(use.operand, values.read(use.event, use.slot));
    values.finish();
  }

 private:
  using Slot = ReachingDefinitions::Slot;

  struct BrokenUse {
    Instruction* user;
    std::uint32_t operand;
    Block* block;  // Of a phi's operand, the predecessor.
    Slot slot;
    std::uint32_t event = 0;
  };

  void inspect(Instruction* root) {
    pending_.push_back(root);
    while (!pending_.empty()) {
      Instruction* user = pending_.back();
      pending_.pop_back();
      for (std::uint32_t i = 0; i < user->operandCount(); ++i) {
        if (!user->operands()[i].isLiteral()) inspectUse(user, i);
      }
    }
  }

  void inspectUse(Instruction* user, std::uint32_t i) {
    Instruction* value = user->operand(i);
    if (!value->block()) return;
    Block* block = user->is(Op::Phi) ? user->blockOperand(i + 1) : user->block();
    if (value->block() == block || (flow_.dominates(value->block(), block) && !isSameBlockOnly(*value))) return;
    if (!allowsPhi(*value) && isRecomputable(*value)) {
      Instruction* copy = module_.clone(*value);
      copy->moveBefore(user->is(Op::Phi) ? block->terminator() : user);
      user->setOperand(i, copy);
      pending_.push_back(copy);
      return;
    }
    if (!slots_.contains(value)) {
      slots_[value] = definitions_.addSlot();
      slotValues_.push_back({.type = value->type(), .decoratedLike = value});
    }
    brokenUses_.push_back({user, i, block, slots_[value]});
  }

  // No block both defines a value and has a broken use of it, so the order within a block does not matter.
  void noteEvents(const Grouped<std::uint32_t>& usesIn) {
    for (Block* block : flow_.dominatorOrder()) {
      for (const std::uint32_t i : usesIn[block->number()]) {
        brokenUses_[i].event = definitions_.noteRead(brokenUses_[i].slot, block);
      }
      for (Instruction* value : block->instructions()) {
        if (const Slot* slot = slots_.find(value)) writes_.emplace_back(definitions_.noteWrite(*slot, block), value);
      }
    }
  }

  Module& module_;
  ReachingDefinitions definitions_;
  const ControlFlow& flow_;
  InstructionMap<Slot> slots_;
  std::vector<SsaValues::SlotValue> slotValues_;
  std::vector<BrokenUse> brokenUses_;
  std::vector<std::pair<std::uint32_t, Instruction*>> writes_;
  std::vector<Instruction*> pending_;
};

}  // namespace

bool isRepairable(const Instruction& value) {
  return !value.hasType() || value.type()->isVoid() || allowsPhi(value) || isRecomputable(value) ||
         value.is(Op::Variable);
}

void repairSsa(Function& function) {
  tidyControlFlow(function);
  SsaRepair(function).run();
}

}  // namespace spvopt

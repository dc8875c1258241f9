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
  SsaRepair(Function& function, std::span<const Redefinition> redefinitions)
      : function_(function),
        module_(function.module()),
        definitions_(function),
        flow_(definitions_.flow()),
        originals_(module_),
        redefined_(module_),
        slots_(module_) {
    for (const auto& [original, copy] : redefinitions) {
      const Instruction* current = const_cast<Instruction*>(original)->resolved();
      originals_[copy->resolved()] = current;
      redefined_.insert(current);
    }
  }

  void run() {
    for (Block* block : flow_.dominatorOrder()) {
      for (Instruction* user : block->instructions()) inspect(user);
    }
    if (brokenUses_.empty()) return;
    noteEvents();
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
    // One that is redefined may be gone, with a block that all paths now skip.
    const bool isRedefined = redefined_.contains(value);
    if (!value->block() && !isRedefined) return;
    Block* block = user->is(Op::Phi) ? user->blockOperand(i + 1) : user->block();
    if (value->block() == block) return;
    if (!isRedefined && flow_.dominates(value->block(), block) && !isSameBlockOnly(*value)) return;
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

  void noteEvents() {
    Grouped<std::uint32_t>::Entries entries;
    for (std::uint32_t i = 0; i < brokenUses_.size(); ++i) entries.emplace_back(brokenUses_[i].block->number(), i);
    const Grouped<std::uint32_t> usesIn(function_.blockNumberBound(), entries);
    for (Block* block : flow_.dominatorOrder()) {
      const auto noteReads = [&](bool byPhis) {
        for (const std::uint32_t i : usesIn[block->number()]) {
          BrokenUse& use = brokenUses_[i];
          if (use.user->is(Op::Phi) == byPhis) use.event = definitions_.noteRead(use.slot, block);
        }
      };
      noteReads(false);
      for (Instruction* value : block->instructions()) {
        noteWrite(value, value);
        if (const Instruction* original = originals_.get(value)) noteWrite(original, value);
      }
      noteReads(true);
    }
  }

  void noteWrite(const Instruction* original, Instruction* value) {
    if (const Slot* slot = slots_.find(original))
      writes_.emplace_back(definitions_.noteWrite(*slot, value->block()), value);
  }

  Function& function_;
  Module& module_;
  ReachingDefinitions definitions_;
  const ControlFlow& flow_;
  InstructionMap<const Instruction*> originals_;  // By copy.
  InstructionSet redefined_;
  InstructionMap<Slot> slots_;
  std::vector<SsaValues::SlotValue> slotValues_;
  std::vector<BrokenUse> brokenUses_;
  std::vector<std::pair<std::uint32_t, Instruction*>> writes_;
  std::vector<Instruction*> pending_;
};

}  // namespace

bool isRepairable(const Instruction& value) {
  return !value.hasType() || value.type()->isVoid() || allowsPhi(value) || isRecomputable(value) || value.isVariable();
}

bool isRepairable(std::span<Block* const> blocks) {
  for (const Block* block : blocks) {
    for (const Instruction* user : block->instructions()) {
      const bool mayMove = user->hasType() && !allowsPhi(*user) && isRecomputable(*user);
      for (const Instruction* value : user->values()) {
        if (value->block() && (mayMove || value->block() != block) && !isRepairable(*value)) return false;
      }
    }
  }
  return true;
}

void repairSsa(Function& function, std::span<const Redefinition> redefinitions) {
  tidyControlFlow(function);
  SsaRepair(function, redefinitions).run();
}

}  // namespace spvopt

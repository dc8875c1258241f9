#include "edit/cfg_edit.hpp"

#include "analysis/control_flow.hpp"
#include "edit/builder.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// Keeps the entries of `phi` for whose value and predecessor `keep` holds. Returns whether any went.
template <class Predicate>
bool filterIncoming(Instruction* phi, Predicate keep) {
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i < phi->operandCount(); i += 2) {
    if (!keep(phi->operand(i), phi->blockOperand(i + 1))) continue;
    phi->setOperand(kept++, phi->operand(i));
    phi->setOperand(kept++, phi->operand(i + 1));
  }
  if (kept == phi->operandCount()) return false;
  phi->truncateOperands(kept);
  return true;
}

/// Where an unreachable block that the structure needs must lead, or null for nowhere. A continue construct may have
/// no dead ends, so there it goes on to the end of the construct around it.
Block* onwardTarget(const ControlFlow& flow, const Block* block) {
  if (Block* loop = flow.loopContinuingAt(block)) return loop;
  if (!flow.isInContinueConstruct(block)) return nullptr;
  Block* header = flow.enclosingHeader(block);
  if (!header->isLoopHeader()) return header->merge();
  return flow.position(block) < flow.position(header->continueTarget()) ? header->continueTarget() : header;
}

bool emptyOut(Block* block, Block* target) {
  const Instruction* first = *block->allInstructions();
  const bool isEmpty = target ? first->is(Op::Branch) && first->operand(0) == target : first->is(Op::Unreachable);
  if (isEmpty && !block->merge()) return false;
  for (Instruction* instruction : block->allInstructions()) instruction->erase();
  block->clearMerge();
  Builder builder = Builder::atEnd(block);
  if (target) {
    builder.branch(target);
  } else {
    builder.emit(Op::Unreachable, nullptr, {});
  }
  return true;
}

bool removeUnreachableBlocks(Function& function) {
  const auto flow = controlFlowOf(function);
  bool changed = false;
  for (Block* block : flow->unreachableBlocks()) {
    if (flow->isInLayout(block)) {
      changed |= emptyOut(block, onwardTarget(*flow, block));
    } else {
      function.eraseBlock(block);
      changed = true;
    }
  }
  return changed;
}

/// Leaves each phi one entry for each predecessor, with an undefined value from the unreachable ones.
bool prunePhis(Function& function) {
  if (function.hasOneBlock()) return false;
  const auto flow = controlFlowOf(function);
  Module& module = function.module();
  BlockMap<const Block*> leadsTo(function);
  BlockMap<const Instruction*> lastPhi(function);
  bool changed = false;
  for (const Block* block : flow->blocks()) {
    if (!block->hasPhis()) continue;
    const Blocks predecessors = flow->predecessors(block);
    for (const Block* predecessor : predecessors) leadsTo[predecessor] = block;
    for (Instruction* phi : block->phis()) {
      changed |= filterIncoming(phi, [&](const Instruction* value, const Block* predecessor) {
        if (leadsTo[predecessor] != block || !(flow->isReachable(predecessor) || value->is(Op::Undef))) return false;
        return std::exchange(lastPhi[predecessor], phi) != phi;
      });
      for (Block* predecessor : predecessors) {
        if (lastPhi[predecessor] == phi) continue;
        if (flow->isReachable(predecessor)) phi->fail("lacks a value for a predecessor of its block");
        module.appendOperands(phi, {undefValue(module, phi->type()), predecessor});
        changed = true;
      }
    }
  }
  return changed;
}

/// splitBlockBefore() without the care for phis.
Block* moveTailToNewBlock(Instruction* first) {
  Block* head = first->block();
  Block* tail = head->function()->addBlock();
  for (Instruction* instruction : ListRange<Instruction>(first)) tail->append(instruction);
  if (head->isSelectionHeader()) moveMerge(head, tail);
  if (head->continueTarget() == head) {
    for (const Block* successor : tail->successors()) {
      if (successor == head) head->setMerge(head->merge(), tail);
    }
  }
  Builder::atEnd(head, first->location()).branch(tail);
  return tail;
}

}  // namespace

Instruction* incomingValue(const Instruction& phi, const Block* predecessor) {
  for (std::uint32_t i = 0; i < phi.operandCount(); i += 2) {
    if (phi.operand(i + 1) == predecessor) return phi.operand(i);
  }
  return nullptr;
}

void renamePredecessor(Block* target, const Block* from, Block* to) {
  for (Instruction* phi : target->phis()) {
    for (std::uint32_t i = 1; i < phi->operandCount(); i += 2) {
      if (phi->operand(i) == from) phi->setOperand(i, to);
    }
  }
}

void moveMerge(Block* from, Block* to) {
  to->setMerge(from->merge(), from->continueTarget());
  to->function()->module().rewrite(to, Op::Label, from->operands());
  from->clearMerge();
}

Block* splitBlockBefore(Instruction* first) {
  const Block* head = first->block();
  Block* tail = moveTailToNewBlock(first);
  for (Block* successor : tail->successors()) renamePredecessor(successor, head, tail);
  return tail;
}

Block* BlockSplitter::splitBefore(Instruction* first) {
  Instruction*& terminator = terminators_[first->block()];
  if (!terminator) terminator = first->block()->terminator();
  hasSplit_ = true;
  return moveTailToNewBlock(first);
}

void BlockSplitter::finish() {
  if (!hasSplit_) return;
  for (const Block* block : function_.blocks()) {
    for (Instruction* phi : block->phis()) {
      for (std::uint32_t i = 1; i < phi->operandCount(); i += 2) {
        if (const Instruction* moved = terminators_[phi->blockOperand(i)]) phi->setOperand(i, moved->block());
      }
    }
  }
}

Block* splitEdge(Block* from, Block* to) {
  Block* middle = from->function()->addBlock();
  retargetEdges(from, to, middle);
  renamePredecessor(to, from, middle);
  Builder::atEnd(middle, from->terminator()->location()).branch(to);
  return middle;
}

Block* insertBlockBefore(Block* target, std::span<Block* const> sources) {
  Module& module = target->function()->module();
  Block* join = target->function()->addBlock();
  Builder::atEnd(join, target->front()->location()).branch(target);
  InstructionSet moved(module);
  for (Block* source : sources) {
    moved.insert(source);
    retargetEdges(source, target, join);
  }
  std::vector<Operand> incoming;
  for (Instruction* phi : target->phis()) {
    incoming.clear();
    bool differ = false;
    filterIncoming(phi, [&](Instruction* value, Block* predecessor) {
      if (!moved.contains(predecessor)) return true;
      differ = differ || (!incoming.empty() && incoming[0].value() != value);
      incoming.insert(incoming.end(), {value, predecessor});
      return false;
    });
    Instruction* value = incoming.empty() ? undefValue(module, phi->type()) : incoming[0].value();
    if (differ) {
      value = addPhi(join, phi->type(), incoming);
      value->shareAnnotations(*phi);
    }
    module.appendOperands(phi, {value, join});
  }
  return join;
}

void retargetEdges(Block* from, const Block* oldTarget, Block* newTarget) {
  Instruction* branch = from->terminator();
  for (std::uint32_t i = 0; i < branch->operandCount(); ++i) {
    if (!branch->operands()[i].isLiteral() && branch->operand(i) == oldTarget) branch->setOperand(i, newTarget);
  }
}

void replaceWithBranch(Block* block, Block* target) {
  block->function()->module().rewrite(block->terminator(), Op::Branch, {target});
  if (block->isSelectionHeader()) block->clearMerge();
}

bool tidyControlFlow(Function& function) {
  if (function.isTidy()) return false;
  bool changed = removeUnreachableBlocks(function);
  changed |= prunePhis(function);
  function.markTidy();
  return changed;
}

std::vector<SwitchCase> switchCases(const Instruction& branch) {
  const std::uint32_t width = branch.operand(0)->type()->width();
  const std::uint32_t words = (width + 31) / 32;
  std::vector<SwitchCase> cases;
  for (std::uint32_t i = 2; i < branch.operandCount(); i += words + 1) {
    const std::uint64_t high = words > 1 ? branch.literal(i + 1) : 0;
    cases.push_back({(high << 32 | branch.literal(i)) & onesOf(width), branch.blockOperand(i + words)});
  }
  return cases;
}

Block* takenTarget(const Instruction& branch, const Instruction* selector) {
  const std::optional<std::uint64_t> value = constantBits(selector);
  if (!value) return nullptr;
  if (branch.is(Op::BranchConditional)) return branch.blockOperand(*value != 0 ? 1 : 2);
  for (const SwitchCase& option : switchCases(branch)) {
    if (option.value == *value) return option.target;
  }
  return branch.blockOperand(1);
}

}  // namespace spvopt

#include "passes/thread_branches/known_path.hpp"

#include <algorithm>

#include "edit/cfg_edit.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

// These limits keep the cost of each path constant, and the duplicated code small.
constexpr int kMaxValuesInBlock = 64;
constexpr std::uint32_t kMaxPredecessors = 64;
constexpr int kMaxCopies = 4;

bool canCopy(const Block& block) {
  int values = 0;
  for (const Instruction* value : block.instructions()) {
    if (value->isTerminator()) break;
    const bool fits = value->is(Op::Phi) ? value->operandCount() <= 2 * kMaxPredecessors : isSpeculatable(*value);
    if (!fits || ++values > kMaxValuesInBlock) return false;
  }
  return true;
}

}  // namespace

Instruction* KnownPath::lookUp(const std::vector<Binding>& bindings, Instruction* value) {
  const auto found = std::find_if(bindings.begin(), bindings.end(), [&](const Binding& b) { return b.first == value; });
  return found == bindings.end() ? value : found->second;
}

Instruction* KnownPath::evaluate(Folder& folder, const Instruction& instruction) const {
  // Anything else has been folded already, if it can be.
  bool dependsOnPath = false;
  for (Instruction* value : instruction.values()) dependsOnPath |= lookUp(constants_, value) != value;
  if (!dependsOnPath) return nullptr;
  std::vector<Operand> operands;
  operands.reserve(instruction.operandCount());
  for (const Operand& operand : instruction.operands()) {
    operands.push_back(operand.isLiteral() ? operand : lookUp(constants_, operand.value()));
  }
  return folder.evaluate(instruction.op(), instruction.type(), operands, &instruction);
}

bool KnownPath::advance(Folder& folder) {
  const Block* block = end();
  if (blocks_.size() == kMaxBlocks || std::count(blocks_.begin(), blocks_.end(), block) > 1) return false;
  if (!canCopy(*block)) return false;
  const Block* previous = blocks_[blocks_.size() - 2];
  // The phis of a block are a parallel copy: all read their inputs before any is assigned.
  std::vector<Binding> entering;
  for (const Instruction* phi : block->phis()) {
    Instruction* value = phi == assumed_.first ? assumed_.second : lookUp(constants_, incomingValue(*phi, previous));
    if (isConstant(value)) entering.emplace_back(phi, value);
  }
  constants_.insert(constants_.end(), entering.begin(), entering.end());

  const Instruction* branch = block->terminator();
  for (const Instruction* at = block->firstNonPhi(); at != branch; at = at->next()) {
    if (Instruction* constant = evaluate(folder, *at)) {
      constants_.emplace_back(at, constant);
    } else if (++copies_ > kMaxCopies) {
      return false;
    }
  }

  Block* next = branch->is(Op::Branch) ? branch->blockOperand(0) : nullptr;
  if (branch->is(Op::BranchConditional, Op::Switch) && branch->operandCount() <= 4 * kMaxPredecessors) {
    next = takenTarget(*branch, lookUp(constants_, branch->operand(0)));
    skipsChoice_ |= next && !isConstant(branch->operand(0));
  }
  if (next) blocks_.push_back(next);
  return next != nullptr;
}

void KnownPath::emit(Builder& builder, std::vector<Redefinition>& redefinitions) const {
  Module& module = builder.module();
  std::vector<Binding> copies;
  const auto incoming = [&](const Instruction* phi, std::size_t at) {
    return lookUp(copies, incomingValue(*phi, blocks_[at - 1]));
  };
  for (std::size_t at = 1; at + 1 < blocks_.size(); ++at) {
    std::vector<Binding> entering;
    for (const Instruction* phi : blocks_[at]->phis()) {
      Instruction* value = phi == assumed_.first ? assumed_.second : incoming(phi, at);
      entering.emplace_back(phi, builder.emit(Op::CopyObject, phi->type(), {value}));
    }
    copies.insert(copies.end(), entering.begin(), entering.end());
    for (const Instruction* original = blocks_[at]->firstNonPhi(); !original->isTerminator();
         original = original->next()) {
      Instruction* copy = builder.emit(original->op(), original->type(), original->operands());
      copy->shareAnnotations(*original);
      for (std::uint32_t i = 0; i < copy->operandCount(); ++i) {
        if (!copy->operands()[i].isLiteral()) copy->setOperand(i, lookUp(copies, copy->operand(i)));
      }
      copies.emplace_back(original, copy);
    }
  }
  for (const auto& [original, copy] : copies) redefinitions.push_back({original, copy});
  for (Instruction* phi : end()->phis())
    module.appendOperands(phi, {incoming(phi, blocks_.size() - 1), builder.block()});
}

}  // namespace spvopt

// Constant folding, peephole rules, global value numbering (GVN) and branch folding in one walk down the dominator
// tree. The GVN is the dominator-based one of Briggs, Cooper and Simpson, "Value Numbering" (1997). Comparisons are
// also decided by value ranges, which eliminates bounds checks.
//
// Each of these feeds the others, so running them as separate passes would take many rounds. Here an instruction is
// folded with what is known of its operands, looked up among its equals, and a branch that it decides is known to be
// dead by the time that the phis behind it are reached.
//
//   %a = OpIAdd %u32 %x %0
//   %b = OpIMul %u32 %a %y
//   %c = OpIMul %u32 %y %x          =>     %b = OpIMul %u32 %x %y
//   %d = OpIEqual %bool %b %c              OpBranch %same
//   OpBranchConditional %d %same %other

#include "analysis/memory_effect.hpp"
#include "analysis/value_ranges.hpp"
#include "edit/branch_folding.hpp"
#include "edit/fold/fold.hpp"
#include "ir/bits.hpp"
#include "ir/commutativity.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/operation_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Whether `other` has every decoration of `value`, with NonUniform aside: that one is carried over.
bool hasDecorationsOf(const Instruction& other, const Instruction& value) {
  for (const Annotation& annotation : value.annotations()) {
    if (annotation.isName() || annotation.decoration() == Decoration::NonUniform) continue;
    const Annotation* match = other.findDecoration(annotation.decoration());
    const Operands arguments = annotation.arguments();
    if (!match || match->arguments().size() != arguments.size()) return false;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!(match->arguments()[i] == arguments[i])) return false;
    }
  }
  return true;
}

bool haveSameDecorations(const Instruction& a, const Instruction& b) {
  return (!a.isDecorated() && !b.isDecorated()) || (hasDecorationsOf(a, b) && hasDecorationsOf(b, a));
}

bool haveEqualResults(const Instruction& a, const Instruction& b) {
  const Operands operands = b.operands();
  return (isOperation(a, b.op(), b.type(), operands) ||
          (isCommutative(b) && isOperation(a, b.op(), b.type(), {operands[1], operands[0]}))) &&
         haveSameDecorations(a, b);
}

/// The key takes its home slot from the youngest local operand, so that neighbouring lookups share cache lines.
OperationTable::Key keyOf(const Instruction& instruction) {
  const bool commutes = isCommutative(instruction);
  std::uint64_t hash = 0;
  std::uint32_t youngest = 0;
  for (const Operand& operand : instruction.operands()) {
    const Instruction* value = operand.isLiteral() ? nullptr : operand.value();
    const std::uint64_t key = value ? value->index() : ~std::uint64_t{operand.word()};
    hash = commutes ? hash + mixHash(0, key) : mixHash(hash, key);
    if (value && !value->isGlobal()) youngest = std::max(youngest, value->index());
  }
  hash = mixHash(hash, std::uint64_t{instruction.type()->index()} << 16 | Literal(instruction.op()).word);
  return youngest != 0 ? OperationTable::Key(hash, 2 * youngest) : OperationTable::Key(hash);
}

class Simplifier {
 public:
  Simplifier(Function& function, const PassOptions& options)
      : function_(function),
        module_(function.module()),
        flow_(controlFlowOf(function)),
        folder_(module_, options.fastMath ? FastMath(function) : FastMath()),
        values_(function.instructionCount() * 3 / 4),
        indices_(function, workgroupSizeOf(function)),
        ranges_(function, indices_),
        states_(function) {}

  bool run() {
    states_[function_.entry()].runs = true;
    for (Block* block : flow_->dominatorOrder()) {
      states_[block].isVisited = true;
      if (states_[block].runs || mayBeEnteredLater(*block)) visit(block);
    }
    return (hasDecidedBranch_ && foldBranches(function_)) || changed_;
  }

 private:
  struct BlockState {
    bool isVisited = false;
    bool runs = false;
    /// The successor that the block is known to take, if any.
    const Block* onlyTarget = nullptr;
  };

  /// Only a kernel can jump into the middle of a loop.
  bool mayBeEnteredLater(const Block& block) const {
    for (const Block* source : flow_->predecessors(&block)) {
      if (flow_->isReachable(source) && !states_[source].isVisited && !flow_->dominates(&block, source)) return true;
    }
    return false;
  }

  void visit(Block* block) {
    block_ = block;
    states_[block].runs = true;
    ranges_.enter(block);
    for (Instruction* instruction : block->instructions()) {
      if (instruction->is(Op::Phi)) {
        simplifyPhi(instruction);
      } else if (instruction->isTerminator()) {
        simplifyTerminator(instruction);
      } else {
        simplifyInstruction(instruction);
      }
    }

    const Block* onlyTarget = states_[block].onlyTarget = foldedTarget(*flow_, *block);
    hasDecidedBranch_ |= onlyTarget && !block->terminator()->is(Op::Branch);
    for (Block* successor : block->successors()) {
      if (onlyTarget && successor != onlyTarget) continue;
      states_[successor].runs = true;
      if (!states_[successor].isVisited) continue;
      for (Instruction* phi : successor->phis()) simplifyPhi(phi);
    }
  }

  void replace(Instruction* instruction, Instruction* value) {
    instruction->replaceWith(value);
    changed_ = true;
  }

  // Conditions.

  /// Returns what `value` comes to, given the conditions that `known` decides.
  template <class Known>
  Instruction* refine(Instruction* value, Known known) {
    if (value->is(Op::Select)) {
      if (const std::optional<bool> chosen = known(value->operand(0))) return value->operand(*chosen ? 1 : 2);
    }
    const std::optional<bool> truth = value->type()->isBool() ? known(value) : std::nullopt;
    return truth ? boolConstant(module_, *truth) : value;
  }

  void applyFacts(Instruction* user) {
    if (!ranges_.hasConditions()) return;
    // A condition in this block was asked about where it stands.
    const auto known = [&](const Instruction* c) {
      return c->block() == block_ ? std::nullopt : ranges_.decideIn(block_, c);
    };
    for (const Operand& operand : user->operands()) {
      if (operand.isLiteral() || !(operand.value()->type()->isBool() || operand.value()->is(Op::Select))) continue;
      setOperand(user, &operand - user->operands().data(), refine(operand.value(), known));
    }
  }

  void setOperand(Instruction* user, std::size_t i, Instruction* value) {
    const Instruction* old = user->operand(i);
    if (value == old || old->hasDecoration(Decoration::NonUniform)) return;
    user->setOperand(i, value);
    changed_ = true;
  }

  // Phis.

  bool mayTake(const Block* from, const Block* to) const {
    const BlockState& state = states_[from];
    if (!state.isVisited) return flow_->isReachable(from);
    return state.runs && (!state.onlyTarget || state.onlyTarget == to);
  }

  void simplifyPhi(Instruction* phi) {
    const Block* block = phi->block();
    Instruction* common = nullptr;
    bool differ = false;
    bool hasUndefined = false;
    for (std::uint32_t i = 0; i < phi->operandCount(); i += 2) {
      const Block* source = phi->blockOperand(i + 1);
      if (!mayTake(source, block)) continue;
      setOperand(phi, i,
                 refine(phi->operand(i), [&](const Instruction* c) { return ranges_.decideOnEdge(source, block, c); }));
      Instruction* value = phi->operand(i);
      hasUndefined |= value->is(Op::Undef);
      if (value == phi || value->is(Op::Undef)) continue;
      differ |= common && common != value;
      common = value;
    }
    if (!common) return hasUndefined ? replace(phi, undefValue(module_, phi->type())) : void();
    // With dead edges ignored, a value that comes by every edge dominates the block. Otherwise it need not.
    if (!differ && common->block() != block && (!hasUndefined || flow_->isAvailable(common, block))) {
      return replace(phi, common);
    }
    if (block == block_) numberValue(phi);
  }

  // Other instructions.

  void simplifyInstruction(Instruction* instruction) {
    if (instruction->is(Op::Store) && storesNothing(*instruction)) {
      changed_ = true;
      return instruction->erase();
    }
    applyFacts(instruction);
    if (instruction->is(Op::Load, Op::Store)) return;
    if (Instruction* result = folder_.simplify(instruction)) {
      changed_ = true;
      if (result != instruction) return instruction->replaceWith(result);
    }
    if (instruction->type()->isBool()) {
      const std::optional<bool> known = ranges_.decideIn(block_, instruction);
      if (known) return replace(instruction, boolConstant(module_, *known));
    }
    if (isMergeable(*instruction)) numberValue(instruction);
  }

  void numberValue(Instruction* instruction) {
    const auto isEqual = [&](const Instruction& other) { return haveEqualResults(other, *instruction); };
    Instruction*& earlier = values_.find(keyOf(*instruction), isEqual);
    const bool isLocal = instruction->is(Op::Phi) || isSameBlockOnly(*instruction);
    // An equal instruction that does not dominate this block dominates none that is still to come, and can be
    // forgotten.
    if (earlier && earlier != instruction &&
        (isLocal ? earlier->block() == block_ : flow_->dominates(earlier->block(), block_))) {
      replace(instruction, earlier);
    } else {
      earlier = instruction;
    }
  }

  void simplifyTerminator(Instruction* branch) {
    applyFacts(branch);
    if (!branch->is(Op::BranchConditional) || !branch->operand(0)->is(Op::LogicalNot)) return;
    const Operands old = branch->operands();
    std::vector<Operand> swapped{branch->operand(0)->operand(0), old[2], old[1]};
    if (old.size() == 5) swapped.insert(swapped.end(), {old[4], old[3]});
    module_.rewrite(branch, Op::BranchConditional, swapped);
    changed_ = true;
    applyFacts(branch);
  }

  Function& function_;
  Module& module_;
  std::shared_ptr<const ControlFlow> flow_;
  Folder folder_;
  OperationTable values_;
  AffineIndices indices_;
  ValueRanges ranges_;
  BlockMap<BlockState> states_;
  Block* block_ = nullptr;
  bool hasDecidedBranch_ = false;
  bool changed_ = false;
};

}  // namespace

bool simplify(Function& function, PassContext& context) { return Simplifier(function, context.options).run(); }

}  // namespace spvopt

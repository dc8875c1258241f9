// Jump threading, restricted so that control flow stays structured.
//
// Flags and enum tags carry a decision from one branch to a later one. rust-gpu builds every `for` loop that way, and
// so does the inliner for an early return. An edge that decides the later branch goes straight to where that leads,
// as far as the rules of structured control flow allow:
//
//  - to a break or a continue;
//  - into an arm of the next selection, if every edge decides it, so that the two selections become one;
//  - from the back edge out of the loop, if the header would only look at a flag and leave.
//
//   loop {                                                loop {
//     tag = i < n ? SOME : NONE;                            if (!(i < n)) break;
//     if (tag == SOME) { body; again = true; }     =>       body;
//     else again = false;                                 }
//     if (!again) break;
//   }

#include <algorithm>

#include "analysis/control_flow.hpp"
#include "analysis/convergence.hpp"
#include "edit/branch_folding.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"
#include "passes/thread_branches/known_path.hpp"

namespace spvopt {
namespace {

constexpr std::size_t kMaxSearchSteps = 48;

bool hasConstantInput(const Block& block) {
  for (const Instruction* phi : block.phis()) {
    for (const Instruction* value : phi->values()) {
      if (isConstant(value)) return true;
    }
  }
  return false;
}

class JumpThreading {
 public:
  explicit JumpThreading(Function& function)
      : function_(function), flow_(controlFlowOf(function)), folder_(function.module()) {}

  // Each step plans all its paths before it edits. Only paths of one kind are independent, so only one step edits.
  bool run() {
    for (Block* block : flow_->blocks()) {
      if (hasConstantInput(*block)) joins_.push_back(block);
    }
    if (!threadExits() && !fuseSelections() && !rotateFlags()) return false;
    repairSsa(function_, redefinitions_);
    return true;
  }

 private:
  bool mayApply(const std::vector<KnownPath>& paths) const { return !paths.empty() && isRepairable(flow_->blocks()); }

  /// Replaces the first edge of a path with one to its end.
  void threadEdge(const KnownPath& path) {
    Block* source = path.source();
    Block* shortcut = function_.addBlock();
    Builder builder = Builder::atEnd(shortcut, source->terminator()->location());
    path.emit(builder, redefinitions_);
    builder.branch(path.end());
    if (source->terminator()->is(Op::BranchConditional) && !source->merge())
      source->setMerge(otherTarget(source, path.first()));
    retargetEdges(source, path.first(), shortcut);
  }

  static Block* otherTarget(const Block* source, const Block* target) {
    return source->terminator()->blockOperand(source->terminator()->operand(1) == target ? 2 : 1);
  }

  // Threading to a break or a continue.

  bool threadExits() {
    std::vector<KnownPath> paths;
    BlockMap<bool> mustReconverge(function_);
    for (Block* join : joins_) {
      for (Block* source : flow_->predecessors(join)) {
        if (!canRedirect(source, join)) continue;
        std::optional<KnownPath> best;
        for (KnownPath path(source, join); !leavesLoop(path) && path.advance(folder_);) {
          if (!path.skipsChoice() || !isExit(path)) continue;
          if (breaksAfterConvergentCode(path)) {
            mustReconverge[join] = true;
          } else {
            best = path;
          }
        }
        if (best) paths.push_back(std::move(*best));
      }
    }
    // If the other edges went past such a join, the convergent code would still be left with only the break.
    std::erase_if(paths, [&](const KnownPath& path) {
      return !leavesLoop(path) &&
             std::ranges::any_of(path.skipped(), [&](const Block* block) { return mustReconverge[block]; });
    });
    if (!mayApply(paths)) return false;
    for (const KnownPath& path : paths) threadEdge(path);
    return true;
  }

  bool canRedirect(const Block* source, const Block* join) const {
    if (!flow_->isReachable(source) || source->isLoopHeader() || !flow_->enclosingBreakable(source)) return false;
    const Block* loop = flow_->enclosingLoop(source);
    if (loop && flow_->position(source) >= flow_->position(loop->continueTarget())) return false;
    const Instruction* branch = source->terminator();
    if (branch->is(Op::Switch)) return join == source->merge();
    return branch->is(Op::Branch) || source->merge() || flow_->isPlain(otherTarget(source, join));
  }

  bool leavesLoop(const KnownPath& path) const {
    const Block* loop = flow_->enclosingLoop(path.source());
    return loop && !flow_->contains(loop, path.end());
  }

  /// Code that can only lead to a break may run after the loop, together with a different set of invocations.
  bool breaksAfterConvergentCode(const KnownPath& path) {
    return leavesLoop(path) && !isInvocationLocalUpTo(flow_->enclosingLoop(path.source()), path.source());
  }

  bool isExit(const KnownPath& path) const {
    const Block* source = path.source();
    const Block* loop = flow_->enclosingLoop(source);
    if (loop && path.end() == loop->merge()) return true;
    // A new block on an edge from the header of a switch lies inside that switch.
    const Block* scope = source->terminator()->is(Op::Switch) ? source : flow_->enclosingBreakable(source);
    return path.end() == (scope == loop ? loop->continueTarget() : scope->merge());
  }

  /// Whether no instruction in the construct of `header` involves other invocations.
  bool isInvocationLocal(const Block* header) {
    if (nonLocalBlocksBefore_.empty()) {
      nonLocalBlocksBefore_.push_back(0);
      for (const Block* block : flow_->layout())
        nonLocalBlocksBefore_.push_back(nonLocalBlocksBefore_.back() + (involvesOtherInvocations(*block) ? 1 : 0));
    }
    return nonLocalBlocksBefore_[flow_->position(header)] == nonLocalBlocksBefore_[flow_->position(header->merge())];
  }

  /// Whether no instruction that an iteration of `loop` may run on its way to `source` involves other invocations.
  bool isInvocationLocalUpTo(const Block* loop, const Block* source) {
    if (isInvocationLocal(loop)) return true;
    std::vector<const Block*> seen{source};
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const std::uint32_t at = flow_->position(seen[i]);
      if (nonLocalBlocksBefore_[at] != nonLocalBlocksBefore_[at + 1]) return false;
      if (seen[i] == loop) continue;
      for (const Block* before : flow_->predecessors(seen[i])) {
        if (!flow_->isReachable(before) || std::find(seen.begin(), seen.end(), before) != seen.end()) continue;
        if (seen.size() == kMaxSearchSteps) return false;
        seen.push_back(before);
      }
    }
    return true;
  }

  // Fusing two consecutive selections.

  bool fuseSelections() {
    std::vector<KnownPath> paths;
    std::vector<Block*> fused;
    BlockMap<bool> isFused(function_);
    for (Block* join : joins_) {
      Block* first = flow_->headerMergingAt(join);
      if (!first || isFused[first] || !canFuse(first, join)) continue;
      const std::vector<KnownPath> found = planFusion(join);
      if (found.empty() || !keepsConvergence(first, join)) continue;
      paths.insert(paths.end(), found.begin(), found.end());
      isFused[join] = true;
      fused.push_back(join);
    }
    if (!mayApply(paths)) return false;
    for (const KnownPath& path : paths) threadEdge(path);
    for (Block* join : fused) flow_->headerMergingAt(join)->setMerge(join->merge());
    return true;
  }

  bool keepsConvergence(const Block* first, const Block* second) {
    // In a loop, fusion may leave an arm of the first selection with a break as its only way out.
    if (flow_->enclosingLoop(first) && !isInvocationLocal(first)) return false;
    // Invocations with different selectors may run the same case separately, and only reconverge at the merge block.
    const Instruction& branch = *first->terminator();
    return !branch.is(Op::Switch) || isConstant(branch.operand(0)) || isInvocationLocal(second);
  }

  /// Fusion nests the second selection in the first, so each break in the second must still be valid from there.
  bool canFuse(const Block* first, const Block* second) const {
    if (!first->isSelectionHeader() || !second->isSelectionHeader() || first->control() != second->control())
      return false;
    if (second->terminator()->is(Op::Switch) && fallsThroughOnCondition(*flow_, *second)) return false;
    if (first->terminator()->is(Op::Switch)) {
      const Block* scope = flow_->enclosingBreakable(second);
      return !scope || scope->isLoopHeader() || second->terminator()->is(Op::Switch);
    }
    const Blocks exits = flow_->predecessors(second->merge());
    return std::all_of(exits.begin(), exits.end(), [&](const Block* exit) {
      return exit == second || !flow_->contains(second, exit) ||
             (flow_->enclosingHeader(exit) == second && !exit->merge());
    });
  }

  /// Returns a path for each edge into `join`, or none if one of them does not decide its branch.
  std::vector<KnownPath> planFusion(Block* join) {
    std::vector<KnownPath> found;
    for (Block* source : flow_->predecessors(join)) {
      if (!flow_->isReachable(source)) continue;
      if (!source->terminator()->is(Op::Branch) && source != flow_->headerMergingAt(join)) return {};
      KnownPath path(source, join);
      if (!path.advance(folder_) || !path.skipsChoice()) return {};
      // An arm is moved and not duplicated, so only one edge may lead to it.
      const bool isArm = flow_->contains(join, path.end());
      const auto sharesEnd = [&](const KnownPath& other) { return other.end() == path.end(); };
      if (isArm && (!flow_->isPlain(path.end()) || std::any_of(found.begin(), found.end(), sharesEnd))) return {};
      found.push_back(std::move(path));
    }
    return found;
  }

  // Rotating the test of a flag that one iteration sets and the next one tests.

  bool rotateFlags() {
    std::vector<KnownPath> paths;
    std::vector<Instruction*> flags;
    for (Block* loop : joins_) {
      Block* latch = loop->isLoopHeader() ? flow_->backEdgeBlock(loop) : nullptr;
      if (!latch || latch == loop || !flow_->isReachable(latch) || !latch->terminator()->is(Op::Branch)) continue;
      if (flow_->predecessors(loop).size() != 2) continue;
      for (Instruction* phi : loop->phis()) {
        const std::optional<bool> initial = constantBool(incomingValue(*phi, flow_->predecessors(loop)[0]));
        if (!initial) continue;
        KnownPath path(latch, loop);
        path.assume(phi, boolConstant(function_.module(), !*initial));
        while (!leavesLoop(path) && path.advance(folder_)) {
        }
        if (path.end() != loop->merge() || !path.skipsChoice()) continue;
        paths.push_back(std::move(path));
        flags.push_back(phi);
        break;
      }
    }
    if (!mayApply(paths)) return false;
    for (std::size_t i = 0; i < paths.size(); ++i) rotate(paths[i], flags[i]);
    return true;
  }

  void rotate(const KnownPath& path, Instruction* flag) {
    Block* latch = path.source();
    Block* loop = path.first();
    Instruction* initial = incomingValue(*flag, flow_->predecessors(loop)[0]);
    Instruction* condition = incomingValue(*flag, latch);
    Builder builder(latch->terminator());
    std::size_t copy = redefinitions_.size();
    path.emit(builder, redefinitions_);
    // The back edge's values must not be read after the copies have redefined them.
    for (Instruction* phi : loop->phis()) {
      phi->setOperand(phi->operand(1) == latch ? 0 : 2, phi == flag ? initial : redefinitions_[copy].copy);
      ++copy;
    }
    const bool stays = *constantBool(initial);
    function_.module().rewrite(latch->terminator(), Op::BranchConditional,
                               {condition, stays ? loop : path.end(), stays ? path.end() : loop});
  }

  Function& function_;
  std::shared_ptr<const ControlFlow> flow_;
  Folder folder_;
  std::vector<Block*> joins_;
  std::vector<Redefinition> redefinitions_;
  std::vector<std::uint32_t> nonLocalBlocksBefore_;  // A prefix sum over the layout.
};

}  // namespace

bool threadBranches(Function& function, PassContext& /*context*/) {
  if (!function.module().isStructured()) return false;
  const bool tidied = tidyControlFlow(function);
  return JumpThreading(function).run() || tidied;
}

}  // namespace spvopt

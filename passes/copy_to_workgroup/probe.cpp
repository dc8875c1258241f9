#include "passes/copy_to_workgroup/probe.hpp"

#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"
#include "edit/guarded_run.hpp"
#include "edit/strip_mine.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/types.hpp"

namespace spvopt::tiling {
namespace {

/// Finds the branches that a probe takes, and all that they depend on.
class ProbeSlice {
 public:
  ProbeSlice(const Kernel& kernel, const CopyScope& scope)
      : kernel_(kernel),
        scope_(scope),
        accessBlocks_(kernel.function.module()),
        passed_(kernel.function.module()),
        needed_(kernel.function.module()) {}

  ProbeTraits classify(const TileContents& contents) && {
    for (const TileContents::Member& member : contents.members) {
      if (!member.access->isPhysical()) {
        accessBlocks_.insert(member.access->instruction->block());
        continue;
      }
      for (const AccessRegion::Step& step : member.steps) {
        if (step.symbol.kind == Symbol::Value) need(step.symbol.value);
      }
    }
    ProbeTraits traits{followBranches() ? ProbeKind::Uniform : ProbeKind::Divergent, {}};
    while (!pending_.empty()) {
      Instruction* value = pending_.back();
      pending_.pop_back();
      if (!canRunAhead(*value)) return {ProbeKind::Impossible, {}};
      if (value->is(Op::Load) && isBufferClass(value->operand(0)->type()->storageClass()))
        traits.loads.push_back(value);
      needOperands(*value);
    }
    return traits;
  }

 private:
  bool followBranches() {
    bool isUniform = true;
    std::vector<const Block*> reached{scope_.first->block()};
    while (!reached.empty()) {
      const Block* block = reached.back();
      reached.pop_back();
      const Instruction* branch = block->terminator();
      if (accessBlocks_.contains(block) || !kernel_.isIn(scope_, branch) || !passed_.insert(block)) continue;
      if (branch->is(Op::BranchConditional, Op::Switch)) {
        need(branch->operand(0));
        isUniform &= kernel_.uniformity.isUniformAt(branch->operand(0), block);
      }
      for (const Block* successor : block->successors()) reached.push_back(successor);
    }
    return isUniform;
  }

  void need(Instruction* value) {
    if (kernel_.isIn(scope_, value) && needed_.insert(value)) pending_.push_back(value);
  }

  void needOperands(const Instruction& value) {
    if (!value.is(Op::Phi)) {
      for (Instruction* operand : value.values()) need(operand);
      return;
    }
    for (std::uint32_t i = 0; i < value.operandCount(); i += 2) {
      if (passed_.contains(value.operand(i + 1))) need(value.operand(i));
    }
  }

  /// Whether it gives the same value before the scope, and without the scope's effects, as it does in its place.
  bool canRunAhead(const Instruction& value) const {
    if (value.is(Op::Phi) || isMergeable(value)) return true;
    if (!isMovableLoad(value)) return false;
    Instruction* root = rootOf(value.operand(0));
    return root->type()->storageClass() != StorageClass::Workgroup && !kernel_.order.mayWrite(root, scope_.interval);
  }

  const Kernel& kernel_;
  const CopyScope& scope_;
  InstructionSet accessBlocks_;
  InstructionSet passed_;
  InstructionSet needed_;
  std::vector<Instruction*> pending_;
};

/// A clone of some blocks, without their effects, on its way into the function.
class Probe {
 public:
  Probe(Block* before, const ProbedCode& code)
      : function_(*code.copyPoint->function()),
        module_(function_.module()),
        cloner_(function_),
        copyPoint_(code.copyPoint),
        header_(before),
        outside_(function_.addBlock()),
        hit_(function_.addBlock()) {
    cloner_.map(copyPoint_, header_);
    Block* merge = code.merge ? function_.addBlock() : nullptr;
    if (merge) cloner_.map(code.merge, merge);
    cloner_.cloneBlocks(code.blocks);
    for (Block* original : code.blocks) removeEffects(blocks_.emplace_back(cloner_[original]));
    if (merge) {
      Builder::atEnd(blocks_.emplace_back(merge)).branch(outside_);
    } else {
      replaceWithBranch(blocks_.back(), outside_);
    }
  }

  Instruction* cloneOf(Instruction* original) const { return cloner_[original]; }

  void endIn(Block* original) {
    Block* block = cloner_[original];
    Block* loop = nullptr;
    for (Block* successor : block->successors()) {
      if (successor->isLoopHeader() && successor->continueTarget() == block) loop = successor;
    }
    if (!loop) return replaceWithBranch(block, hit_);
    // The back edge must stay, though it is never taken.
    module_.rewrite(block->terminator(), Op::BranchConditional, {boolConstant(module_, true), hit_, loop});
    for (Instruction* phi : loop->phis()) {
      phi->setOperand(phi->operand(1) == block ? 0 : 2, undefValue(module_, phi->type()));
    }
  }

  /// Returns the block that follows it.
  Block* insert(Instruction* state, Instruction* known = nullptr) {
    constexpr std::uint32_t kMiss = kProbeHit + 1;
    header_->terminator()->erase();
    Builder builder = Builder::atEnd(header_);
    builder.store(state, known ? builder.load(known) : u32Constant(module_, kProbeRunning));
    Block* end = guardRun(header_, blocks_, state, kProbeRunning,
                          [&](const Block* target) { return std::optional(target == hit_ ? kProbeHit : kMiss); });
    Builder::atEnd(end).branch(copyPoint_);
    function_.eraseBlock(outside_);
    function_.eraseBlock(hit_);
    return end;
  }

 private:
  void removeEffects(Block* block) {
    if (block->isLoopHeader()) dropTripHints(block);
    for (Instruction* instruction : block->allInstructions()) {
      if (instruction->isTerminator() || (isDeletable(*instruction) && !instruction->isDebug())) continue;
      if (instruction->hasType() && !instruction->type()->isVoid()) {
        instruction->replaceWith(undefValue(module_, instruction->type()));
      } else {
        instruction->erase();
      }
    }
  }

  Function& function_;
  Module& module_;
  Cloner cloner_;
  Block* copyPoint_;
  Block* header_;
  // These two only name ways out.
  Block* outside_;
  Block* hit_;
  std::vector<Block*> blocks_;
};

Instruction* addState(Block* copyPoint) {
  return addLocalVariable(*copyPoint->function(), u32Type(copyPoint->function()->module()));
}

}  // namespace

ProbeTraits classifyProbe(const Kernel& kernel, const CopyScope& scope, const TileContents& contents) {
  return ProbeSlice(kernel, scope).classify(contents);
}

std::vector<Block*> loopsInTheWay(const ControlFlow& flow, const Block* block) {
  std::vector<Block*> loops;
  for (Block* loop = flow.enclosingLoop(block); loop && flow.isInContinueConstruct(block);
       loop = flow.enclosingLoop(loop)) {
    const bool isOnlyLatch = block == loop->continueTarget() && block == flow.backEdgeBlock(loop);
    if (flow.position(block) >= flow.position(loop->continueTarget()) && !isOnlyLatch) loops.push_back(loop);
  }
  return loops;
}

Block* mergeAfter(const ControlFlow& flow, const Block* first, const Block* last) {
  const Block* outermost = last;
  while (flow.enclosingHeader(outermost) != flow.enclosingHeader(first)) outermost = flow.enclosingHeader(outermost);
  return outermost != last || last->isLoopHeader() ? outermost->merge() : nullptr;
}

ProbedCode codeUpTo(const ControlFlow& flow, Block* copyPoint, const Block* last) {
  const Block* merge = mergeAfter(flow, copyPoint, last);
  const std::uint32_t end = merge ? flow.position(merge) : flow.position(last) + 1;
  return {copyPoint, flow.layout().subspan(flow.position(copyPoint) + 1, end - flow.position(copyPoint) - 1), merge};
}

Instruction* insertProbe(Block*& before, const ProbedCode& code, std::span<Instruction* const> accesses,
                         Instruction* known) {
  Probe probe(before, code);
  for (const Instruction* access : accesses) probe.endIn(access->block());
  Instruction* state = addState(code.copyPoint);
  before = probe.insert(state, known);
  return state;
}

std::vector<Instruction*> insertDryRun(Block*& before, const ProbedCode& code, std::span<Instruction* const> values) {
  Probe probe(before, code);
  std::vector<Instruction*> clones;
  for (Instruction* value : values) clones.push_back(probe.cloneOf(value));
  before = probe.insert(addState(code.copyPoint));
  return clones;
}

}  // namespace spvopt::tiling

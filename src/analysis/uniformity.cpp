// Everything is uniform until shown to diverge. Divergence spreads from values to their users, and from a branch to the
// construct around it: to the phis where its paths join, to what a loop hands out, and, where the construct has an
// escape, to the next construct outward. The structure makes post-dominators unnecessary.

#include "analysis/uniformity.hpp"

#include <algorithm>

#include "analysis/users.hpp"
#include "analysis/workgroup_size.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

bool isUniformBuiltIn(BuiltIn builtIn) {
  return builtIn == BuiltIn::WorkgroupId || builtIn == BuiltIn::NumWorkgroups || builtIn == BuiltIn::WorkgroupSize ||
         builtIn == BuiltIn::NumSubgroups;
}

}  // namespace

class Uniformity::Solver {
 public:
  Solver(Uniformity& result, const Function& function)
      : result_(result), flow_(*result.flow_), function_(function), users_(function) {}

  void run(const Aliasing& aliasing, const InstructionSet& stableLoads, std::span<const Guard> assumed) {
    // A branch that is marked before the search is never visited, and so splits nothing.
    for (const Guard& guard : assumed) result_.divergent_.insert(guard.branch);
    Grouped<Instruction*>::Entries dependents;
    for (Block* block : flow_.blocks()) {
      noteEscapes(block);
      for (Instruction* instruction : block->instructions()) {
        noteDependence(instruction, dependents);
        if (isSource(*instruction, aliasing) && !stableLoads.contains(instruction)) diverge(instruction);
      }
    }
    dependents_ = {function_.blockNumberBound(), dependents};
    for (const Instruction* parameter : function_.parameters()) diverge(parameter);
    propagate();
    findUniformBlocks();
  }

 private:
  static bool isSource(const Instruction& instruction, const Aliasing& aliasing) {
    if (!instruction.hasType() || instruction.is(Op::Phi, Op::Undef)) return false;
    if (!instruction.is(Op::Load)) return !isMergeable(instruction);
    const PointerPath path(instruction.operand(0));
    if (path.storageClass() != StorageClass::Input) return isVolatileAccess(instruction) || !aliasing.isReadOnly(path);
    const std::optional<BuiltIn> builtIn = builtInOf(path.root());
    return !builtIn || !isUniformBuiltIn(*builtIn);
  }

  /// The innermost construct that the branch at the end of `block` is part of.
  Block* constructOfBranch(Block* block) const { return block->merge() ? block : flow_.enclosingHeader(block); }

  void noteEscapes(Block* block) {
    const auto leave = [&](const Block* target) {
      for (Block* header = constructOfBranch(block); header; header = flow_.enclosingHeader(header)) {
        if (target && (header->merge() == target || flow_.contains(header, target))) return;
        result_.constructs_[header].hasEscape = true;
      }
    };
    const Instruction* terminator = block->terminator();
    if (!terminator->is(Op::Branch, Op::BranchConditional, Op::Switch, Op::Unreachable)) leave(nullptr);
    for (const Block* successor : block->successors()) leave(successor);
  }

  /// Lists `user` under each construct whose splitting makes it diverge.
  void noteDependence(Instruction* user, Grouped<Instruction*>::Entries& dependents) const {
    Block* block = user->block();
    if (user->is(Op::Phi) && flow_.predecessors(block).size() > (block->isLoopHeader() ? 2U : 1U)) {
      const Block* merged = flow_.headerMergingAt(block);
      const Block* header = merged ? merged : flow_.enclosingHeader(block);
      if (header) dependents.emplace_back(header->number(), user);
    }
    for (const Instruction* value : user->values()) {
      if (!value->block() || value->block() == block) continue;
      for (const Block* loop = flow_.loopOf(value->block()); loop && !flow_.contains(loop, block);
           loop = flow_.enclosingLoop(loop)) {
        dependents.emplace_back(loop->number(), user);
      }
    }
  }

  void diverge(const Instruction* value) {
    if (result_.divergent_.insert(value)) pending_.push_back(value);
  }

  void propagate() {
    while (!pending_.empty()) {
      const Instruction* value = pending_.back();
      pending_.pop_back();
      if (value->is(Op::BranchConditional, Op::Switch)) split(value->block());
      for (const Instruction* user : users_.users(value)) diverge(user);
    }
  }

  void split(Block* branching) {
    const std::uint32_t position = flow_.position(branching);
    for (Block* header = constructOfBranch(branching); header; header = flow_.enclosingHeader(header)) {
      Construct& construct = result_.constructs_[header];
      if (construct.splitAt <= position) return;
      if (std::exchange(construct.splitAt, position) == kNever) {
        for (const Instruction* dependent : dependents_[header->number()]) diverge(dependent);
      }
      if (!construct.hasEscape) return;
    }
    functionSplitAt_ = std::min(functionSplitAt_, position);
  }

  void findUniformBlocks() {
    for (const Block* block : flow_.blocks()) {
      const Block* header = flow_.enclosingHeader(block);
      const std::uint32_t splitAt = header ? result_.constructs_[header].splitAt : functionSplitAt_;
      result_.enteredTogether_[block] = (!header || result_.isUniformBlock(header)) && flow_.position(block) <= splitAt;
    }
  }

  Uniformity& result_;
  const ControlFlow& flow_;
  const Function& function_;
  UserIndex users_;
  Grouped<Instruction*> dependents_;
  std::vector<const Instruction*> pending_;
  std::uint32_t functionSplitAt_ = kNever;
};

Uniformity::Uniformity(const Function& function, const Aliasing& aliasing, const InstructionSet& stableLoads,
                       std::span<const Guard> assumed)
    : flow_(controlFlowOf(function)), divergent_(function.module()), constructs_(function), enteredTogether_(function) {
  Solver(*this, function).run(aliasing, stableLoads, assumed);
}

bool Uniformity::isUniformAt(const Instruction* value, const Block* block) const {
  if (divergent_.contains(value)) return false;
  if (!value->block()) return true;
  for (const Block* loop = flow_->loopOf(value->block()); loop && !flow_->contains(loop, block);
       loop = flow_->enclosingLoop(loop)) {
    if (isSplit(loop)) return false;
  }
  return true;
}

}  // namespace spvopt

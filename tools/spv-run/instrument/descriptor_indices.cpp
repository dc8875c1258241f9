// Finds accesses through a descriptor array whose index differs within the subgroup and that lack NonUniform. A GPU may
// give all lanes the descriptor of the first one there, while lavapipe gives each its own. What counts is the set of
// invocations at the access, and not that at the access chain or at the load of a handle.

#include "analysis/pointer_path.hpp"
#include "ir/grammar.hpp"
#include "spv-run/instrument/gauges.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

/// How a pointer or a handle was taken from a descriptor array.
struct Selection {
  Binding binding;
  Type* type = nullptr;               ///< The descriptor, or the array of them that is still to be indexed.
  std::vector<Instruction*> indices;  ///< Those that are not constants.
  bool isPartlyMarked = false;        ///< NonUniform stands on an index or on a step of the way.

  bool isArray() const { return type->isArray() || type->isRuntimeArray(); }
};

bool isMarked(const Instruction* value) { return value->hasDecoration(Decoration::NonUniform); }

/// Returns whether the result of `user` stands for the same descriptor as its operand.
bool passesOn(const Instruction* user, const Instruction* operand) {
  if (user->is(Op::Load)) return operand->type()->storageClass() == StorageClass::UniformConstant;
  return derivesPointer(*user) || user->is(Op::CopyObject, Op::SampledImage, Op::Image, Op::ImageTexelPointer);
}

/// Returns whether `user` accesses the resource that its operand stands for.
bool accesses(const Instruction* user, const Instruction* operand) {
  if (user->is(Op::Store)) return user->operand(0) == operand;
  return user->is(Op::Load, Op::CopyMemory, Op::ArrayLength) || opClass(user->op()) == OpClass::Atomic ||
         opClass(user->op()) == OpClass::Image;
}

class IndexGauger {
 public:
  explicit IndexGauger(const Shader& shader) : shader_(shader), module_(shader.module()), gauges_(shader) {}

  Gauges run() && {
    for (const Instruction* variable : shader_.variables()) {
      const auto binding = bindingOf(variable);
      if (!binding) continue;
      const Selection whole{*binding, variable->type()->pointee()};
      if (whole.isArray()) selections_[variable] = {whole};
    }
    forEachInstructionWithPhisLast(shader_, [&](Instruction* instruction) {
      for (const Instruction* operand : instruction->values()) {
        const auto found = selections_.find(operand);
        if (found == selections_.end() || operand == instruction) continue;
        for (const Selection& selection : found->second) visitUse(instruction, operand, selection);
      }
    });
    return std::move(gauges_);
  }

 private:
  void visitUse(Instruction* user, const Instruction* operand, const Selection& selection) {
    if (passesOn(user, operand)) {
      selections_[user].push_back(follow(user, selection));
    } else if (selection.isArray() || !accesses(user, operand)) {
      gauges_.noteEscape(selection.binding);
    } else if (!selection.indices.empty() && !isMarked(operand)) {
      checkAccess(user, selection);
    }
  }

  static Selection follow(const Instruction* step, Selection selection) {
    selection.isPartlyMarked |= isMarked(step);
    if (!step->isAccessChain()) return selection;
    for (Instruction* index : step->values(1)) {
      if (!selection.isArray()) break;
      selection.type = selection.type->member();
      selection.isPartlyMarked |= isMarked(index);
      if (!index->isGlobal()) selection.indices.push_back(index);
    }
    return selection;
  }

  void checkAccess(Instruction* access, const Selection& selection) {
    Builder builder(access);
    const bool isPartlyMarked = selection.isPartlyMarked || isMarked(access);
    Instruction* ifDivergent =
        u32Constant(module_, static_cast<uint32_t>(isPartlyMarked ? Divergence::PartlyMarked : Divergence::Unmarked));
    for (Instruction* index : selection.indices) {
      Instruction* isUniform =
          builder.emit(Op::GroupNonUniformAllEqual, boolType(module_),
                       {subgroupScope(module_, Capability::GroupNonUniformVote), indexAsWord(builder, index)});
      gauges_.raise(builder, selection.binding, builder.select(isUniform, u32Constant(module_, 0), ifDivergent));
    }
  }

  const Shader& shader_;
  Module& module_;
  Gauges gauges_;
  /// A sampled image has two if its image and its sampler both come from arrays.
  std::unordered_map<const Instruction*, std::vector<Selection>> selections_;
};

}  // namespace

Gauges gaugeDescriptorIndices(const Shader& shader) { return IndexGauger(shader).run(); }

}  // namespace spvrun

// Turns each select of a handle, or of an operand that must be constant, into a branch around the operation that uses
// it. Each arm then has one resource and one constant.
//
//                                              dx = ddx(uv); dy = ddy(uv);
//   r = (c ? a : b).Sample(s, uv);     =>      if (c) r = a.SampleGrad(s, uv, dx, dy);
//                                              else   r = b.SampleGrad(s, uv, dx, dy);
//
// A branch that may split a quad leaves derivatives undefined, so they are taken before it. Where the condition is
// uniform, the samples stay as they are.

#include "analysis/all_instructions.hpp"
#include "analysis/handles.hpp"
#include "analysis/legalization.hpp"
#include "analysis/uniformity.hpp"
#include "edit/builder.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/ssa_values.hpp"
#include "edit/structured.hpp"
#include "ir/grammar.hpp"
#include "passes/hlsl/gradients.hpp"
#include "passes/hlsl/possible_constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// The copies that one run of the pass may make of the operations in a function.
constexpr std::size_t kMaxCopies = 1 << 16;
/// The instructions between a select and the operation that uses its handle.
constexpr int kMaxDerivationDepth = 16;

/// Before SPIR-V 1.4 a select of vectors has its condition in each lane.
Instruction* conditionOf(const Instruction& select) {
  Instruction* condition = select.operand(0);
  return condition->type()->isVector() ? condition->operand(0) : condition;
}

bool hasVaryingIndex(const Instruction& value) {
  if (!value.isAccessChain()) return false;
  for (const Instruction* index : value.values(1)) {
    if (!index->isGlobal()) return true;
  }
  return false;
}

class ChoiceBranching {
 public:
  ChoiceBranching(Function& function, const PassOptions& options)
      : function_(function),
        module_(function.module()),
        options_(options),
        constantChoices_(module_),
        runsAllSides_(module_) {}

  bool run() {
    std::vector<Instruction*> users;
    forEachInstruction(function_, [&](Instruction* user) {
      spellOutConstants(user);
      if (canBranchAround(*user) && findChoice(*user)) users.push_back(user);
    });
    if (users.empty()) return changed_;
    users = keepDerivativesDefined(users);
    if (users.empty()) return changed_;

    // Taking the last user first keeps short what each split moves.
    for (std::size_t copies = 0; !users.empty() && copies < kMaxCopies; copies += 2) {
      Instruction* user = users.back();
      users.pop_back();
      if (Instruction* choice = findChoice(*user)) split(user, choice, users);
    }
    repairSsa(function_);
    return true;
  }

 private:
  const VariableUses& variableUses() { return uses_ ? *uses_ : uses_.emplace(module_); }

  void spellOutConstants(Instruction* user) {
    const std::optional<std::size_t> position = findVaryingOperand(module_, *user);
    // Moving a subgroup operation into a branch would change the invocations that take part.
    if (!position || opClass(user->op()) != OpClass::Image) return;
    const Instruction* before = user->previous();
    if (!hlsl::selectAmongConstants(user, *position, variableUses())) return;
    changed_ = true;
    for (const Instruction* added = user->previous(); added != before; added = added->previous()) {
      if (added->is(Op::Select)) constantChoices_.insert(added);
    }
  }

  /// A call is left to the inliner, since its callee may take derivatives.
  static bool canBranchAround(const Instruction& user) {
    if (user.isTerminator() || user.is(Op::FunctionCall) || isDerivedHandle(user)) return false;
    return !user.hasType() || user.type()->isVoid() || (user.type()->allowsPhi() && !user.is(Op::Phi));
  }

  bool isChoice(const Instruction& value) const {
    return value.is(Op::Select) && (isHandle(module_, *value.type()) || constantChoices_.contains(&value));
  }

  /// Returns the first select that decides a handle or a constant of `user`, or null.
  Instruction* findChoice(const Instruction& user, int depth = 0) const {
    for (Instruction* value : user.values()) {
      if (isChoice(*value)) return value;
      if (!isDerivedHandle(*value) || depth == kMaxDerivationDepth) continue;
      if (Instruction* choice = findChoice(*value, depth + 1)) return choice;
    }
    return nullptr;
  }

  /// Prepares the users that take derivatives for branches that may split a quad. Returns those that can be split.
  std::vector<Instruction*> keepDerivativesDefined(std::span<Instruction* const> users) {
    InstructionSet tableLoads(module_);
    forEachInstruction(function_, [&](const Instruction* load) {
      if (hlsl::readsConstantTable(*load, variableUses())) tableLoads.insert(load);
    });
    const Uniformity uniformity(function_, Aliasing(function_, options_.assumeAliasing), tableLoads);
    std::vector<Instruction*> splittable;
    for (Instruction* user : users) {
      const auto maySplitQuad = [&](const Instruction& value) {
        return isChoice(value) && !uniformity.isUniformAt(value.operand(0), user->block());
      };
      if (hlsl::hasImplicitLod(*user) && isMadeFrom(*user, maySplitQuad)) hlsl::makeGradientsExplicit(user);
      // A query of the level of detail has no form with gradients. It reads no texels, so all its sides can run, unless
      // one has an index that only holds for the invocations that choose it.
      if (user->is(Op::ImageQueryLod) && isMadeFrom(*user, maySplitQuad)) {
        if (isMadeFrom(*user, hasVaryingIndex)) continue;
        runsAllSides_.insert(user);
      }
      splittable.push_back(user);
    }
    return splittable;
  }

  /// Whether `matches` holds for any of the choices and handles that lead to `user`.
  template <class Predicate>
  bool isMadeFrom(const Instruction& user, Predicate matches) const {
    InstructionSet seen(module_);
    std::vector<const Instruction*> pending{&user};
    while (!pending.empty()) {
      const Instruction* at = pending.back();
      pending.pop_back();
      if (matches(*at)) return true;
      for (const Instruction* value : at->values()) {
        if ((isChoice(*value) || isDerivedHandle(*value)) && seen.insert(value)) pending.push_back(value);
      }
    }
    return false;
  }

  /// Replaces `user` with a copy for each side of `choice`, and adds those to `pending`.
  void split(Instruction* user, Instruction* choice, std::vector<Instruction*>& pending) {
    const bool runsBoth = runsAllSides_.contains(user);
    const InsertedIfElse arms = runsBoth ? InsertedIfElse{user, user} : insertIfElse(user, conditionOf(*choice));
    Instruction* ifTrue = pending.emplace_back(specialize(*user, *choice, 1, arms.thenBody));
    Instruction* ifFalse = pending.emplace_back(specialize(*user, *choice, 2, arms.elseBody));
    if (runsBoth) {
      runsAllSides_.insert(ifTrue);
      runsAllSides_.insert(ifFalse);
    }
    if (!user->hasType() || user->type()->isVoid()) return user->erase();
    Instruction* result = runsBoth ? Builder(user).select(conditionOf(*choice), ifTrue, ifFalse)
                                   : addPhi(arms.thenBody->blockOperand(0), user->type(),
                                            {ifTrue, ifTrue->block(), ifFalse, ifFalse->block()});
    inheritValueDecorations(module_, result, *user);
    user->replaceWith(result);
  }

  /// Copies `user` and the making of its handles to `position`, with operand `side` of `choice` in place of that.
  /// The descriptor that is not chosen is then not loaded either, for it may be unbound.
  Instruction* specialize(const Instruction& user, const Instruction& choice, std::size_t side, Instruction* position,
                          int depth = 0) {
    Instruction* copy = module_.clone(user);
    for (std::uint32_t i = 0; i < copy->operandCount(); ++i) {
      if (copy->operands()[i].isLiteral()) continue;
      const bool isChosen = copy->operand(i) == &choice;
      Instruction* value = isChosen ? choice.operand(side) : copy->operand(i);
      if (isDerivedHandle(*value) && depth < kMaxDerivationDepth) {
        value = specialize(*value, choice, side, position, depth + 1);
        if (isChosen) inheritValueDecorations(module_, value, choice);
      }
      copy->setOperand(i, value);
      if (copy->is(Op::SampledImage) || copy->isAccessChain()) inheritNonUniform(copy, *value);
    }
    copy->moveBefore(position);
    return copy;
  }

  /// Vulkan wants the decoration on the very operand of the access.
  void inheritNonUniform(Instruction* derived, const Instruction& handle) {
    if (handle.hasDecoration(Decoration::NonUniform)) module_.decorateOnce(derived, Decoration::NonUniform);
  }

  Function& function_;
  Module& module_;
  const PassOptions& options_;
  std::optional<VariableUses> uses_;
  InstructionSet constantChoices_;
  InstructionSet runsAllSides_;
  bool changed_ = false;
};

}  // namespace

bool branchOnChoices(Function& function, PassContext& context) {
  return function.module().isStructured() && ChoiceBranching(function, context.options).run();
}

}  // namespace spvopt

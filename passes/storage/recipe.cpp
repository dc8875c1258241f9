#include "passes/storage/recipe.hpp"

#include "edit/builder.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// Also bounds the depth of the search.
constexpr std::size_t kMostSteps = 48;

/// A driver may round two copies of a float operation differently, and then they would disagree about an address.
bool isReproducible(const Instruction& value) {
  return isMergeable(value) && (!value.type()->scalarType()->is(Op::TypeFloat) || value.is(Op::CompositeExtract));
}

bool isHarmlessItself(const Instruction& value) {
  if (!value.is(Op::Load) && !value.isAccessChain()) return isSpeculatable(value);
  for (const Instruction* index : value.values(1)) {
    if (!isConstant(index)) return false;
  }
  const StorageClass storage = value.operand(0)->type()->storageClass();
  return storage == StorageClass::Input || storage == StorageClass::PushConstant;
}

}  // namespace

class Recipe::Finder {
 public:
  Finder(const Rules& rules, std::span<const Substitution> substitutions, std::vector<Step>& steps)
      : rules_(rules), substitutions_(substitutions), steps_(steps) {}

  std::optional<Ingredient> find(Instruction* value) {
    if (!value->block() || rules_.isAvailable(*value)) return Ingredient{value};
    for (std::uint32_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].original == value) return Ingredient{{}, i};
    }
    if (++visited_ > kMostSteps) return std::nullopt;
    for (const auto& [substituted, replacement] : substitutions_) {
      if (substituted == value) return replacement ? find(replacement) : add({.original = value, .isZero = true});
    }
    if (value->is(Op::Load) ? !isMovableLoad(*value) : !isReproducible(*value)) return std::nullopt;

    Step step{.original = value, .isHarmless = isHarmlessItself(*value)};
    for (const Operand& operand : value->operands()) {
      const std::optional<Ingredient> found = operand.isLiteral() ? Ingredient{operand} : find(operand.value());
      if (!found) return std::nullopt;
      step.isHarmless &= found->step == kNoStep || steps_[found->step].isHarmless;
      step.operands.push_back(*found);
    }
    if (value->is(Op::Load) && !rules_.isStable(*value)) return std::nullopt;
    return add(std::move(step));
  }

 private:
  Ingredient add(Step step) {
    steps_.push_back(std::move(step));
    return {{}, static_cast<std::uint32_t>(steps_.size() - 1)};
  }

  const Rules& rules_;
  std::span<const Substitution> substitutions_;
  std::vector<Step>& steps_;
  std::size_t visited_ = 0;
};

std::optional<Recipe> Recipe::find(std::span<Instruction* const> wanted, const Rules& rules,
                                   std::span<const Substitution> substitutions) {
  Recipe recipe;
  Finder finder(rules, substitutions, recipe.steps_);
  for (Instruction* value : wanted) {
    const std::optional<Ingredient> found = finder.find(value);
    if (!found) return std::nullopt;
    recipe.results_.push_back(*found);
  }
  return recipe;
}

std::vector<Instruction*> Recipe::emitSteps(Instruction* position, bool onlyHarmless) const {
  Builder builder(position);
  std::vector<Instruction*> values;
  for (const Step& step : steps_) {
    if (step.hoisted || (onlyHarmless && !step.isHarmless)) {
      values.push_back(step.hoisted);
    } else if (step.isZero) {
      values.push_back(nullConstant(builder.module(), step.original->type()));
    } else {
      std::vector<Operand> operands;
      for (const auto& [given, from] : step.operands) operands.push_back(from == kNoStep ? given : values[from]);
      values.push_back(builder.emit(step.original->op(), step.original->type(), operands));
      inheritValueDecorations(builder.module(), values.back(), *step.original);
    }
  }
  return values;
}

void Recipe::hoist(Instruction* position) {
  const std::vector<Instruction*> values = emitSteps(position, true);
  for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i].hoisted = values[i];
}

std::vector<Instruction*> Recipe::emit(Instruction* position) const {
  const std::vector<Instruction*> values = emitSteps(position, false);
  std::vector<Instruction*> results;
  results.reserve(results_.size());
  for (const auto& [given, step] : results_) results.push_back(step == kNoStep ? given.value() : values[step]);
  return results;
}

}  // namespace spvopt

#include "edit/rematerialization.hpp"

#include <algorithm>

#include "analysis/pointer_path.hpp"
#include "edit/builder.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {
namespace {

/// This limit on the instructions for one wanted value also bounds the depth of the recursion.
constexpr std::size_t kMaxSteps = 48;

bool isRepeatable(const Instruction& value) {
  if (value.is(Op::Load)) return isMovableLoad(value);
  return isMergeable(value) && (!value.type()->scalarType()->is(Op::TypeFloat) || value.is(Op::CompositeExtract));
}

bool isSafeAnywhere(const Instruction& value) {
  if (!value.is(Op::Load) && !value.isAccessChain()) return isSpeculatable(value);
  for (const Instruction* index : value.values(1)) {
    if (!isConstant(index)) return false;
  }
  const PointerPath path(value.operand(0));
  return path.isFixed() &&
         (path.storageClass() == StorageClass::Input || path.storageClass() == StorageClass::PushConstant);
}

}  // namespace

class Rematerialization::Finder {
 public:
  Finder(const Rules& rules, std::span<const Substitution> substitutions, std::vector<Step>& steps)
      : rules_(rules), substitutions_(substitutions), steps_(steps) {}

  std::optional<Input> findWanted(Instruction* value) {
    visited_ = 0;
    return find(value);
  }

 private:
  std::optional<Input> find(Instruction* value) {
    if (!value->block() || rules_.isAvailable(*value)) return Input{value};
    for (std::uint32_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].original == value) return Input{{}, i};
    }
    if (++visited_ > kMaxSteps) return std::nullopt;
    for (const auto& [substituted, replacement] : substitutions_) {
      if (substituted == value) return replacement ? find(replacement) : add({.original = value, .isZero = true});
    }
    if (!isRepeatable(*value)) return std::nullopt;

    Step step{.original = value, .isHoistable = isSafeAnywhere(*value)};
    for (const Operand& operand : value->operands()) {
      const std::optional<Input> found = operand.isLiteral() ? Input{operand} : find(operand.value());
      if (!found) return std::nullopt;
      step.isHoistable &= found->step == kNoStep || steps_[found->step].isHoistable;
      step.operands.push_back(*found);
    }
    if (value->is(Op::Load) && !rules_.isStable(*value)) return std::nullopt;
    return add(std::move(step));
  }

  Input add(Step step) {
    steps_.push_back(std::move(step));
    return {{}, static_cast<std::uint32_t>(steps_.size() - 1)};
  }

  const Rules& rules_;
  std::span<const Substitution> substitutions_;
  std::vector<Step>& steps_;
  std::size_t visited_ = 0;
};

std::optional<Rematerialization> Rematerialization::find(std::span<Instruction* const> wanted, const Rules& rules,
                                                         std::span<const Substitution> substitutions) {
  Rematerialization plan;
  Finder finder(rules, substitutions, plan.steps_);
  for (Instruction* value : wanted) {
    const std::optional<Input> found = finder.findWanted(value);
    if (!found) return std::nullopt;
    plan.results_.push_back(*found);
  }
  plan.wanted_.assign(wanted.begin(), wanted.end());
  return plan;
}

bool Rematerialization::isSpeculatable() const { return std::ranges::all_of(steps_, &Step::isHoistable); }

std::vector<Instruction*> Rematerialization::emitSteps(Instruction* position, bool onlyHoistable) const {
  Builder builder(position);
  std::vector<Instruction*> values;
  for (const Step& step : steps_) {
    if (step.hoisted || (onlyHoistable && !step.isHoistable)) {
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

void Rematerialization::hoist(Instruction* position) {
  const std::vector<Instruction*> values = emitSteps(position, true);
  for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i].hoisted = values[i];
}

std::vector<Instruction*> Rematerialization::emit(Instruction* position) const {
  const std::vector<Instruction*> values = emitSteps(position, false);
  std::vector<Instruction*> results;
  results.reserve(results_.size());
  for (const auto& [given, step] : results_) results.push_back(step == kNoStep ? given.value() : values[step]);
  return results;
}

}  // namespace spvopt

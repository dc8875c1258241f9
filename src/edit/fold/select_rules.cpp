// OpSelect. A choice with one constant arm is not made into an and or an or: that saves nothing, and would let an
// undefined value in the other arm reach the result.
#include "edit/builder.hpp"
#include "edit/fold/lanes.hpp"
#include "edit/fold/site.hpp"
#include "ir/constants.hpp"

namespace spvopt::fold {
namespace {

bool choosesWhole(const Module& module, const Type& type) {
  return allowsSelect(type) && (type.isScalar() || module.header.version >= spirvVersion(1, 4));
}

/// A condition that is constant but differs between lanes is a shuffle.
Instruction* foldConstantCondition(const Site& site, Instruction* condition, Pair arms) {
  if (const std::optional<std::uint64_t> bit = splatBits(condition))
    return site.forward(*bit != 0 ? arms.left : arms.right);
  const std::optional<Numbers> lanes = numbersOf(condition);
  if (!lanes || !site->type()->isVector()) return nullptr;
  std::vector<Operand> operands{arms.left, arms.right};
  for (std::uint32_t i = 0; i < lanes->count; ++i)
    operands.emplace_back(Literal((*lanes)[i] != 0 ? i : lanes->count + i));
  return site.become(Op::VectorShuffle, operands);
}

/// What an arm is, given that `condition` has this value.
Instruction* armGiven(const Site& site, Instruction* arm, Instruction* condition, bool value) {
  if (arm == condition && isNumeric(arm->type())) return site.constant(value ? 1 : 0);
  return site.sees(arm, Op::Select) && arm->operand(0) == condition ? arm->operand(value ? 1 : 2) : arm;
}

}  // namespace

Instruction* foldSelect(const Site& site) {
  Instruction* condition = site->operand(0);
  const Pair arms(site->operand(1), site->operand(2));
  if (arms.left == arms.right || arms.right->is(Op::Undef) || condition->is(Op::Undef)) return site.forward(arms.left);
  if (arms.left->is(Op::Undef)) return site.forward(arms.right);
  if (isConstant(condition)) return foldConstantCondition(site, condition, arms);
  if (site.sees(condition, Op::LogicalNot))
    return site.become(Op::Select, {condition->operand(0), arms.right, arms.left});
  if (site.sees(condition, Op::IEqual, Op::INotEqual) && Pair(condition).beside(arms.left) == arms.right) {
    return site.forward(condition->is(Op::IEqual) ? arms.right : arms.left);
  }
  if (condition->type() == site->type()) {
    if (splatBits(arms.left) == 1 && splatBits(arms.right) == 0) return site.forward(condition);
    if (splatBits(arms.left) == 0 && splatBits(arms.right) == 1) return site.become(Op::LogicalNot, {condition});
  }
  if (Instruction* scalar = splatSource(site, condition); scalar && choosesWhole(site.module(), *site->type())) {
    return site.become(Op::Select, {scalar, arms.left, arms.right});
  }
  return site.become(Op::Select, {condition, armGiven(site, arms.left, condition, true),
                                  armGiven(site, arms.right, condition, false)});
}

/// (c ? 1 : 0) != 0 becomes c ? true : false. It undoes the numbers that stand for booleans and enumerations.
Instruction* foldIntoSelect(const Site& site) {
  const Instruction* choice = nullptr;
  for (const Instruction* value : site->values(site->is(Op::ExtInst) ? 1 : 0)) {
    if (isConstant(value)) continue;
    if (choice || !site.sees(value, Op::Select)) return nullptr;
    choice = value;
  }
  if (!choice || !choice->operand(0)->type()->isBool() || !choosesWhole(site.module(), *site->type())) return nullptr;
  if (!isConstant(choice->operand(1)) || !isConstant(choice->operand(2))) return nullptr;

  std::array<Operand, 3> select{choice->operand(0)};
  for (const unsigned arm : {1, 2}) {
    std::vector<Operand> operands(site->operands().begin(), site->operands().end());
    for (Operand& operand : operands) {
      if (!operand.isLiteral() && operand.value() == choice) operand = choice->operand(arm);
    }
    Instruction* result = site.folder().evaluate(site->op(), site->type(), operands, site.instruction());
    if (!result) return nullptr;
    select[arm] = result;
  }
  return site.become(Op::Select, std::span<const Operand>(select));
}

}  // namespace spvopt::fold

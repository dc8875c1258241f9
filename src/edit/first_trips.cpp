#include "edit/first_trips.hpp"

#include "edit/cfg_edit.hpp"
#include "edit/fold/fold.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"
#include "ir/inplace_vector.hpp"

namespace spvopt {
namespace {

/// This bounds the instructions that are visited for one test in one trip, and with them the depth of the recursion.
constexpr int kMaxSteps = 16;
constexpr std::size_t kMaxOperands = 5;

/// Returns the constant that `value` is in the given trip, or null.
Instruction* valueInTrip(const ControlFlow& flow, const Loop& loop, Instruction* value, std::uint32_t trip,
                         int& stepsLeft) {
  if (isConstant(value) || value->is(Op::ExtInstImport)) return value;
  if (--stepsLeft < 0 || !flow.contains(loop.header, value->block())) return nullptr;
  if (value->is(Op::Phi)) {
    if (value->block() != loop.header) return nullptr;
    Instruction* incoming = incomingValue(*value, trip == 0 ? loop.entry : loop.latch);
    return valueInTrip(flow, loop, incoming, trip == 0 ? 0 : trip - 1, stepsLeft);
  }
  if (value->operandCount() > kMaxOperands || !isMergeable(*value)) return nullptr;
  InplaceVector<Operand, kMaxOperands> operands;
  for (const Operand& operand : value->operands()) {
    Instruction* known = operand.isLiteral() ? nullptr : valueInTrip(flow, loop, operand.value(), trip, stepsLeft);
    if (!known && !operand.isLiteral()) return nullptr;
    operands.push_back(known ? known : operand);
  }
  return Folder(loop.header->function()->module()).evaluate(value->op(), value->type(), operands, value);
}

/// Returns where `test` goes in the given trip, or null if that is not known.
const Block* targetInTrip(const ControlFlow& flow, const Loop& loop, const Instruction& test, std::uint32_t trip) {
  int stepsLeft = kMaxSteps;
  const Instruction* condition = valueInTrip(flow, loop, test.operand(0), trip, stepsLeft);
  return condition && isConstant(condition) ? takenTarget(test, condition) : nullptr;
}

}  // namespace

std::optional<EarlyExit> findEarlyExit(const ControlFlow& flow, const Loop& loop) {
  if (!loop.entry || !loop.latch) return std::nullopt;
  const Block* merge = loop.header->merge();
  std::optional<EarlyExit> inSecondTrip;
  for (const Block* exit : flow.predecessors(merge)) {
    Instruction* test = exit->terminator();
    if (!test->is(Op::BranchConditional) || test->operand(1) == test->operand(2) || !flow.dominates(exit, loop.latch))
      continue;
    const Block* first = targetInTrip(flow, loop, *test, 0);
    if (first == merge) return EarlyExit{test, 0};
    if (first && !inSecondTrip && targetInTrip(flow, loop, *test, 1) == merge) inSecondTrip = EarlyExit{test, 1};
  }
  return inSecondTrip;
}

}  // namespace spvopt

#include "edit/first_trips.hpp"

#include <map>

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

/// Folds the values of a loop for one trip after another.
class TripFolder {
 public:
  TripFolder(const ControlFlow& flow, const Loop& loop) : flow_(flow), loop_(loop) {}

  /// Returns how often `test` passes before it leaves the loop, if that is known and at most `maxPasses`.
  std::optional<std::uint32_t> countPasses(const Instruction& test, std::uint32_t maxPasses) {
    for (std::uint32_t trip = 0; trip <= maxPasses; ++trip) {
      stepsLeft_ = kMaxSteps;
      const Instruction* condition = valueIn(trip, test.operand(0));
      if (!condition || !isConstant(condition)) break;
      if (takenTarget(test, condition) == loop_.header->merge()) return trip;
    }
    return std::nullopt;
  }

 private:
  /// Returns the constant that `value` is in the given trip, or null.
  Instruction* valueIn(std::uint32_t trip, Instruction* value) {
    if (isConstant(value) || value->is(Op::ExtInstImport)) return value;
    if (--stepsLeft_ < 0 || !flow_.contains(loop_.header, value->block())) return nullptr;
    if (value->is(Op::Phi)) return value->block() == loop_.header ? phiIn(trip, *value) : nullptr;
    if (value->operandCount() > kMaxOperands || !isMergeable(*value)) return nullptr;
    InplaceVector<Operand, kMaxOperands> operands;
    for (const Operand& operand : value->operands()) {
      Instruction* known = operand.isLiteral() ? nullptr : valueIn(trip, operand.value());
      if (!known && !operand.isLiteral()) return nullptr;
      operands.push_back(known ? known : operand);
    }
    return Folder(loop_.header->function()->module()).evaluate(value->op(), value->type(), operands, value);
  }

  Instruction* phiIn(std::uint32_t trip, const Instruction& phi) {
    if (trip == 0) return valueIn(0, incomingValue(phi, loop_.entry));
    Instruction*& known = phis_[{trip, phi.index()}];
    if (!known) known = valueIn(trip - 1, incomingValue(phi, loop_.latch));
    return known;
  }

  const ControlFlow& flow_;
  const Loop& loop_;
  /// The values of the header's phis, by trip and index. With them, no trip has to fold the earlier ones again.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Instruction*> phis_;
  int stepsLeft_ = 0;
};

}  // namespace

std::optional<EarlyExit> findEarlyExit(const ControlFlow& flow, const Loop& loop, std::uint32_t maxPasses) {
  if (!loop.entry || !loop.latch) return std::nullopt;
  TripFolder folder(flow, loop);
  std::optional<EarlyExit> earliest;
  for (const Block* exit : flow.predecessors(loop.header->merge())) {
    Instruction* test = exit->terminator();
    if (!test->is(Op::BranchConditional) || test->operand(1) == test->operand(2) || !flow.dominates(exit, loop.latch))
      continue;
    const std::optional<std::uint32_t> passes = folder.countPasses(*test, maxPasses);
    if (passes && (!earliest || *passes < earliest->passes)) earliest = EarlyExit{test, *passes};
  }
  return earliest;
}

}  // namespace spvopt

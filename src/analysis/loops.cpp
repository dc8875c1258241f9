#include "analysis/loops.hpp"

#include "ir/bits.hpp"
#include "ir/comparison.hpp"
#include "ir/constants.hpp"
#include "ir/signedness.hpp"

namespace spvopt {
namespace {

class LoopAnalysis {
 public:
  LoopAnalysis(const ControlFlow& flow, Block* header) : flow_(flow), loop_{header} {}

  Loop run() && {
    findEdges();
    if (!loop_.entry || !loop_.latch) return std::move(loop_);
    InstructionMap<std::size_t> counters(loop_.header->function()->module());
    for (Instruction* phi : loop_.header->phis()) {
      const std::optional<InductionVariable> variable =
          asInductionVariable(loop_, phi, [&](const Instruction& step) { return isInvariant(&step); });
      if (!variable) continue;
      counters[phi] = counters[variable->next] = loop_.inductionVariables.size();
      loop_.inductionVariables.push_back(*variable);
    }
    for (Block* exit : flow_.predecessors(loop_.header->merge())) addExitTest(exit, counters);
    return std::move(loop_);
  }

 private:
  bool isInvariant(const Instruction* value) const { return !flow_.contains(loop_.header, value->block()); }

  void findEdges() {
    const Blocks sources = flow_.predecessors(loop_.header);
    Block* latch = flow_.backEdgeBlock(loop_.header);
    if (latch && flow_.isReachable(latch)) loop_.latch = latch;
    if (latch && sources.size() == 2) loop_.entry = sources[sources[0] == latch ? 1 : 0];
  }

  void addExitTest(Block* block, const InstructionMap<std::size_t>& counters) {
    const Instruction* branch = block->terminator();
    if (!branch->is(Op::BranchConditional) || !flow_.dominates(block, loop_.latch)) return;
    bool staysIfTrue = branch->operand(2) == loop_.header->merge();
    Block* stay = branch->blockOperand(staysIfTrue ? 1 : 2);
    const Instruction* condition = branch->operand(0);
    if (condition->is(Op::LogicalNot)) {
      condition = condition->operand(0);
      staysIfTrue = !staysIfTrue;
    }
    std::optional<Comparison> comparison = Comparison::of(condition->op());
    if (!comparison || comparison->domain == Comparison::Domain::Float || stay == loop_.header->merge()) return;
    if (!staysIfTrue) comparison = comparison->negated();
    const bool limitFirst = isInvariant(condition->operand(0));
    Instruction* tested = withoutCast(condition->operand(limitFirst ? 1 : 0));
    Instruction* limit = condition->operand(limitFirst ? 0 : 1);
    const std::size_t* counter = counters.find(tested);
    if (!counter || !isInvariant(limit)) return;
    const InductionVariable& variable = loop_.inductionVariables[*counter];
    const Op predicate = *(limitFirst ? comparison->swapped() : *comparison).op();
    loop_.exitTests.push_back({block, stay, variable, tested == variable.next, predicate, limit});
  }

  const ControlFlow& flow_;
  Loop loop_;
};

}  // namespace

std::optional<std::int64_t> InductionVariable::constantStep() const {
  const std::optional<std::int64_t> amount = constantSigned(step);
  if (!amount || !subtracts) return amount;
  return static_cast<std::int64_t>(0 - static_cast<std::uint64_t>(*amount));
}

// Every case is first turned into an unsigned counter that rises towards its limit.
std::optional<std::uint64_t> ExitTest::passCount() const {
  const std::optional<std::uint64_t> startBits = constantBits(counter.start);
  const std::optional<std::uint64_t> limitBits = constantBits(limit);
  const std::optional<std::int64_t> step = counter.constantStep();
  if (!startBits || !limitBits || !step || *step == 0) return std::nullopt;

  const std::uint64_t largest = ~std::uint64_t{0} >> (64 - counter.phi->type()->width());
  const bool falls = *step < 0;
  const std::uint64_t stride = falls ? 0 - static_cast<std::uint64_t>(*step) : static_cast<std::uint64_t>(*step);
  const Comparison comparison = *Comparison::of(predicate);
  const std::uint64_t flip =
      (comparison.domain == Comparison::Domain::Signed ? largest / 2 + 1 : 0) ^ (falls ? largest : 0);
  const std::uint64_t first = ((*startBits ^ flip) + (testsNext ? stride : 0)) & largest;
  const std::uint64_t bound = (*limitBits ^ flip) & largest;

  std::uint64_t last = bound;  // The greatest value that passes.
  switch (*(falls ? comparison.swapped() : comparison).op()) {
  case Op::INotEqual:
    if (first > bound || (bound - first) % stride != 0) return std::nullopt;
    [[fallthrough]];
  case Op::ULessThan:
  case Op::SLessThan:
    if (first >= bound) return 0;
    --last;
    break;
  case Op::ULessThanEqual:
  case Op::SLessThanEqual:
    if (first > bound) return 0;
    break;
  default: return std::nullopt;
  }
  const std::uint64_t steps = (last - first) / stride;
  if (largest - (first + steps * stride) < stride) return std::nullopt;
  return steps + 1;
}

std::optional<std::uint32_t> Loop::lastIterationIn(const ControlFlow& flow, const Block* block) const {
  std::uint64_t last = signBitOf(32);
  for (const ExitTest& test : exitTests) {
    const std::optional<std::uint64_t> passes = test.passCount();
    if (!passes) continue;
    const bool hasPassed =
        block && block != test.block && flow.dominates(test.block, block) && flow.contains(header, block);
    last = std::min(last, hasPassed && *passes > 0 ? *passes - 1 : *passes);
  }
  return last < signBitOf(32) ? std::optional(static_cast<std::uint32_t>(last)) : std::nullopt;
}

std::optional<InductionVariable> asInductionVariable(const Loop& loop, Instruction* phi,
                                                     const std::function<bool(const Instruction&)>& isStep) {
  if (!phi->type()->isInt()) return std::nullopt;
  const bool entryFirst = phi->operand(1) == loop.entry;
  Instruction* start = phi->operand(entryFirst ? 0 : 2);
  Instruction* next = phi->operand(entryFirst ? 2 : 0);
  if (!next->is(Op::IAdd, Op::ISub)) return std::nullopt;
  const bool phiSecond = next->is(Op::IAdd) && next->operand(1) == phi;
  Instruction* step = next->operand(phiSecond ? 0 : 1);
  if (next->operand(phiSecond ? 1 : 0) != phi || !isStep(*step)) return std::nullopt;
  return InductionVariable{phi, start, step, next->is(Op::ISub), next};
}

bool isInOuterContinue(const ControlFlow& flow, const Block* block) {
  const Block* loop = flow.enclosingLoop(block);
  return loop && (flow.isInContinueConstruct(loop) || flow.position(block) >= flow.position(loop->continueTarget()));
}

Loop analyzeLoop(const ControlFlow& flow, Block* header) { return LoopAnalysis(flow, header).run(); }

}  // namespace spvopt

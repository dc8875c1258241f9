// Full unrolling of the loops that ask for it, and of those that run once.
//
// The loop itself stays as the first trip and as a scope that breaks can leave; a copy of its body follows for each
// further trip, and the back edge becomes unreachable. simplifyCfg then drops the scope if nothing needs it.
//
//   [[unroll]] for (i = 0; i < 3; ++i) s += a[i];     =>     s += a[0]; s += a[1]; s += a[2];

#include "analysis/loops.hpp"
#include "edit/branch_folding.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"
#include "edit/loop_edit.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// The instructions that one loop, and all loops of a function in one go, may turn into.
constexpr std::uint64_t kLargestLoop = 1 << 16;
constexpr std::uint64_t kLargestGrowth = 1 << 18;
/// The same for a loop whose copies keep their own exits or loops. Little folds away in those, so a large one is
/// better left, with its hint, to the driver.
constexpr std::uint64_t kLargestBranchyLoop = 256;

struct Plan {
  Block* header;
  Instruction* test;
  bool staysIfTrue;
  std::uint64_t passes;
};

std::uint64_t sizeOf(Blocks blocks) {
  std::uint64_t size = 0;
  for (const Block* block : blocks) {
    for ([[maybe_unused]] const Instruction* instruction : block->instructions()) ++size;
  }
  return size;
}

bool isBranchy(const ControlFlow& flow, const Block* header) {
  for (const Block* block : flow.construct(header).subspan(1)) {
    const bool leavesFunction =
        !block->terminator()->is(Op::Branch, Op::BranchConditional, Op::Switch, Op::Unreachable);
    if (block->isLoopHeader() || leavesFunction) return true;
  }
  return flow.predecessors(header->merge()).size() > 1 || flow.predecessors(header->continueTarget()).size() > 1;
}

/// Whether every value of the loop can be carried to a use after it.
bool canLeave(Blocks loop) {
  for (const Block* block : loop) {
    for (const Instruction* value : block->instructions()) {
      if (!isRepairable(*value) && !value->type()->containsStorageOnly()) return false;
    }
  }
  return true;
}

std::optional<Plan> planLoop(const ControlFlow& flow, Block* header, const PassOptions& options) {
  if (hasBit(header->control(), LoopControl::DontUnroll)) return std::nullopt;
  const bool isHinted = hasBit(header->control(), LoopControl::Unroll) && !options.optimizeForSize;
  std::optional<Plan> best;
  for (const ExitTest& test : analyzeLoop(flow, header).exitTests) {
    const std::optional<std::uint64_t> passes = test.passCount();
    if (!passes || (best && best->passes <= *passes)) continue;
    // Without a hint, only where no code is doubled but that of a test at the top.
    if (!isHinted && *passes > (test.block == header && test.stay != header ? 1 : 0)) continue;
    Instruction* branch = test.block->terminator();
    best = {header, branch, branch->operand(1) == test.stay, *passes};
  }
  return best && canAbsorbContinueConstruct(flow, header) ? best : std::nullopt;
}

/// Folding may show a driver a bound that the source hid from it, and some then try to unroll billions of trips.
bool dropHopelessHints(const Function& function) {
  const auto flow = controlFlowOf(function);
  bool changed = false;
  for (Block* header : flow->blocks()) {
    if (!header->isLoopHeader() || !hasBit(header->control(), LoopControl::Unroll)) continue;
    std::optional<std::uint64_t> fewest;
    for (const ExitTest& test : analyzeLoop(*flow, header).exitTests) {
      if (const auto passes = test.passCount(); passes && (!fewest || passes < fewest)) fewest = passes;
    }
    if (fewest.value_or(0) <= kLargestLoop) continue;
    header->setOperand(0, Literal(header->control() & ~Literal(LoopControl::Unroll).word));
    changed = true;
  }
  return changed;
}

/// Takes no loop around another that it takes: the next run of the pass does.
std::vector<Plan> planLoops(const Function& function, const PassOptions& options) {
  const auto flow = controlFlowOf(function);
  std::vector<Plan> plans;
  std::uint64_t growth = 0;
  for (auto at = flow->blocks().rbegin(); at != flow->blocks().rend(); ++at) {
    Block* header = *at;
    if (!header->isLoopHeader() || (!plans.empty() && flow->contains(header, plans.back().header))) continue;
    const std::optional<Plan> plan = planLoop(*flow, header, options);
    if (!plan || plan->passes > kLargestLoop) continue;
    const std::uint64_t added = plan->passes * sizeOf(flow->construct(header));
    if (added > kLargestLoop || growth + added > kLargestGrowth || !canLeave(flow->construct(header))) continue;
    if (plan->passes > 1 && added > kLargestBranchyLoop && isBranchy(*flow, header)) continue;
    growth += added;
    plans.push_back(*plan);
  }
  if (plans.empty() || !isRepairable(flow->blocks())) return {};
  for (const Plan& plan : plans) absorbContinueConstruct(*flow, plan.header);
  return plans;
}

class Unroller {
 public:
  Unroller(const ControlFlow& flow, const Plan& plan, std::vector<Redefinition>& redefinitions)
      : plan_(plan),
        function_(*plan.header->function()),
        module_(function_.module()),
        latch_(plan.header->continueTarget()),
        cloner_(function_),
        redefinitions_(redefinitions) {
    const Blocks blocks = flow.construct(plan.header);
    body_.assign(blocks.begin() + 1, blocks.end());
    for (Instruction* phi : plan.header->phis()) carried_.push_back({phi, incomingValue(*phi, latch_), nullptr});
    for (Instruction* phi : plan.header->merge()->phis()) {
      for (std::uint32_t i = 0; i < phi->operandCount(); i += 2) {
        Block* source = phi->blockOperand(i + 1);
        if (flow.contains(plan.header, source)) exits_.push_back({phi, phi->operand(i), source});
      }
    }
  }

  void run() {
    Block* end = latch_;
    for (std::uint64_t trip = 1; trip <= plan_.passes; ++trip) end = appendTrip(end, trip < plan_.passes);
    decide(plan_.test, plan_.passes > 0);
    // The last copy's end cannot be reached, so it can stand as the continue target.
    module_.rewrite(end->terminator(), Op::Branch, {plan_.header});
    plan_.header->setMerge(plan_.header->merge(), end);
    // Controls such as MinIterations are no longer true.
    module_.rewrite(plan_.header, Op::Label, {});
    for (const Carried& value : carried_)
      module_.appendOperands(value.phi, {undefValue(module_, value.phi->type()), end});
  }

 private:
  struct Carried {
    Instruction* phi;
    Instruction* next;
    Instruction* current;
  };
  struct Exit {
    Instruction* phi;
    Instruction* value;
    Block* source;
  };

  void decide(Instruction* test, bool stays) { test->setOperand(0, boolConstant(module_, stays == plan_.staysIfTrue)); }

  /// Returns the end of the new trip.
  Block* appendTrip(Block* previousEnd, bool stays) {
    for (Carried& value : carried_) value.current = cloner_[value.next];
    cloner_.clear();
    Block* start = function_.addBlock();
    Builder builder = Builder::atEnd(start, plan_.header->terminator()->location());
    for (const Carried& value : carried_) {
      cloner_.map(value.phi, builder.emit(Op::CopyObject, value.phi->type(), {value.current}));
      redefinitions_.push_back({value.phi, cloner_[value.phi]});
    }
    cloner_.cloneBlocks(body_);
    builder.branch(cloner_[body_.front()]);
    module_.rewrite(previousEnd->terminator(), Op::Branch, {start});

    decide(cloner_[plan_.test], stays);
    for (const Exit& exit : exits_) module_.appendOperands(exit.phi, {cloner_[exit.value], cloner_[exit.source]});
    for (const Block* block : body_) {
      for (Instruction* value : block->instructions()) {
        if (value->hasType()) redefinitions_.push_back({value, cloner_[value]});
      }
    }
    return cloner_[latch_];
  }

  const Plan& plan_;
  Function& function_;
  Module& module_;
  Block* latch_;
  std::vector<Block*> body_;
  std::vector<Carried> carried_;
  std::vector<Exit> exits_;
  Cloner cloner_;
  std::vector<Redefinition>& redefinitions_;
};

}  // namespace

bool unrollLoops(Function& function, PassContext& context) {
  if (!function.module().isStructured()) return false;
  const bool droppedHint = dropHopelessHints(function);
  const std::vector<Plan> plans = planLoops(function, context.options);
  if (plans.empty()) return droppedHint;
  tidyControlFlow(function);
  const auto flow = controlFlowOf(function);
  std::vector<Redefinition> redefinitions;
  for (const Plan& plan : plans) Unroller(*flow, plan, redefinitions).run();
  foldBranches(function);
  repairSsa(function, redefinitions);
  return true;
}

}  // namespace spvopt

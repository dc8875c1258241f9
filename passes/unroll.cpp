// Full unrolling of the loops that ask for it, and of those that run once.
//
// The loop itself stays as the first trip and as a scope that breaks can leave; a copy of its body follows for each
// further trip, and the back edge becomes unreachable. simplifyCfg then drops the scope if nothing needs it.
//
//   [[unroll]] for (i = 0; i < 3; ++i) s += a[i];     =>     s += a[0]; s += a[1]; s += a[2];

#include <algorithm>

#include "analysis/legalization.hpp"
#include "analysis/loops.hpp"
#include "analysis/unrolling_gain.hpp"
#include "edit/branch_folding.hpp"
#include "edit/builder.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/cloner.hpp"
#include "edit/first_trips.hpp"
#include "edit/loop_edit.hpp"
#include "edit/ssa_repair.hpp"
#include "edit/versioning.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// These bound the instructions that one run of the pass adds for one loop, and for all loops of a function.
constexpr std::uint64_t kMaxLoopGrowth = 1 << 16;
constexpr std::uint64_t kMaxFunctionGrowth = 1 << 18;
/// Little folds away in copies that keep their own exits or loops, so such a loop is better left, with its hint, to
/// the driver. The exception is a small one whose counters decide something.
constexpr std::uint64_t kMaxBranchingLoopGrowth = 256;
/// The size to which a function may grow where validity depends on unrolling.
constexpr std::uint64_t kMaxRequiredSize = 1 << 20;
/// Where no formula gives a loop's count, its first trips are folded to find it: more of them if validity depends on
/// it.
constexpr std::uint32_t kMaxFoldedPasses = 1;
constexpr std::uint32_t kMaxRequiredFoldedPasses = 256;

/// A loop, and the exit test that fails first.
struct CountedLoop {
  Block* header;
  Instruction* test;
  bool staysIfTrue;
  /// How often the test passes before it fails.
  std::uint64_t passes;
};

std::optional<CountedLoop> asCountedLoop(const ControlFlow& flow, Block* header, std::uint32_t maxFoldedPasses) {
  std::optional<CountedLoop> earliest;
  const Loop loop = analyzeLoop(flow, header);
  for (const ExitTest& test : loop.exitTests) {
    const std::optional<std::uint64_t> passes = test.passCount();
    if (!passes || (earliest && earliest->passes <= *passes)) continue;
    Instruction* branch = test.block->terminator();
    earliest = {header, branch, branch->operand(1) == test.stay, *passes};
  }
  if (const std::optional<EarlyExit> exit = earliest ? std::nullopt : findEarlyExit(flow, loop, maxFoldedPasses)) {
    return CountedLoop{header, exit->test, exit->test->operand(2) == header->merge(), exit->passes};
  }
  return earliest;
}

bool hasOtherExitsOrLoops(const ControlFlow& flow, const Block* header) {
  for (const Block* block : flow.construct(header).subspan(1)) {
    const bool leavesFunction =
        !block->terminator()->is(Op::Branch, Op::BranchConditional, Op::Switch, Op::Unreachable);
    if (block->isLoopHeader() || leavesFunction) return true;
  }
  return flow.predecessors(header->merge()).size() > 1 || flow.predecessors(header->continueTarget()).size() > 1;
}

bool isBetterLeftToDriver(const ControlFlow& flow, const CountedLoop& loop, std::uint64_t growth) {
  if (loop.passes <= 1 || !hasOtherExitsOrLoops(flow, loop.header)) return false;
  return growth > kMaxBranchingLoopGrowth || !unrollingFoldsCode(flow, analyzeLoop(flow, loop.header), *loop.test);
}

/// Whether every value of the loop can be carried to a use after it.
bool canValuesLeave(Blocks loop) {
  for (const Block* block : loop) {
    for (const Instruction* value : block->instructions()) {
      if (!isRepairable(*value) && !value->type()->containsStorageOnly()) return false;
    }
  }
  return true;
}

bool isWanted(const CountedLoop& loop, const PassOptions& options) {
  const Block* header = loop.header;
  if (hasBit(header->control(), LoopControl::DontUnroll)) return false;
  if (hasBit(header->control(), LoopControl::Unroll) && !options.optimizeForSize) return true;
  // Without a hint, a loop is unrolled only if that doubles no code but a test at its top.
  const bool testsAtTop = loop.test == header->terminator() && loop.test->operand(loop.staysIfTrue ? 1 : 2) != header;
  return loop.passes <= (testsAtTop ? 1 : 0);
}

/// Inner loops come first.
std::vector<CountedLoop> findCountedLoops(const ControlFlow& flow) {
  std::vector<CountedLoop> loops;
  for (auto at = flow.blocks().rbegin(); at != flow.blocks().rend(); ++at) {
    if (!(*at)->isLoopHeader()) continue;
    if (const std::optional<CountedLoop> loop = asCountedLoop(flow, *at, kMaxFoldedPasses)) loops.push_back(*loop);
  }
  return loops;
}

/// Folding may show a driver a bound that the source hid from it, and some then try to unroll billions of trips.
bool dropHintsOfHugeLoops(std::span<const CountedLoop> loops) {
  bool changed = false;
  for (const CountedLoop& loop : loops) {
    const std::uint32_t control = loop.header->control();
    if (loop.passes <= kMaxLoopGrowth || !hasBit(control, LoopControl::Unroll)) continue;
    loop.header->setOperand(0, Literal(control & ~Literal(LoopControl::Unroll).word));
    changed = true;
  }
  return changed;
}

/// A loop around a chosen one is left to the next run of the pass.
std::vector<CountedLoop> chooseLoops(const ControlFlow& flow, std::span<const CountedLoop> loops,
                                     const PassOptions& options) {
  std::vector<CountedLoop> chosen;
  std::uint64_t growth = 0;
  for (const CountedLoop& loop : loops) {
    if (!chosen.empty() && flow.contains(loop.header, chosen.back().header)) continue;
    if (!isWanted(loop, options) || loop.passes > kMaxLoopGrowth || !canAbsorbContinueConstruct(flow, loop.header))
      continue;
    const std::uint64_t added = loop.passes * instructionCount(flow.construct(loop.header));
    if (added > kMaxLoopGrowth || growth + added > kMaxFunctionGrowth || !canValuesLeave(flow.construct(loop.header)))
      continue;
    if (isBetterLeftToDriver(flow, loop, added)) continue;
    growth += added;
    chosen.push_back(loop);
  }
  return chosen;
}

/// Like chooseLoops(), but takes the loops that keep an operand from being constant, whatever their hints say.
std::vector<CountedLoop> chooseRequiredLoops(const Function& function) {
  const auto flow = controlFlowOf(function);
  std::vector<Block*> headers = loopsBehindVaryingOperands(function);
  std::ranges::sort(headers, std::greater(), [&](const Block* header) { return flow->position(header); });
  std::vector<CountedLoop> loops;
  std::uint64_t size = function.instructionCount();
  for (Block* header : headers) {
    if (!loops.empty() && flow->contains(header, loops.back().header)) continue;
    const std::optional<CountedLoop> loop = asCountedLoop(*flow, header, kMaxRequiredFoldedPasses);
    if (!loop || loop->passes > kMaxLoopGrowth || !canAbsorbContinueConstruct(*flow, header)) continue;
    const std::uint64_t added = loop->passes * instructionCount(flow->construct(header));
    if (size + added > kMaxRequiredSize || !canValuesLeave(flow->construct(header))) continue;
    size += added;
    loops.push_back(*loop);
  }
  return loops;
}

class Unroller {
 public:
  Unroller(const ControlFlow& flow, const CountedLoop& loop, std::vector<Redefinition>& redefinitions)
      : loop_(loop),
        function_(*loop.header->function()),
        module_(function_.module()),
        latch_(loop.header->continueTarget()),
        cloner_(function_),
        redefinitions_(redefinitions) {
    const Blocks blocks = flow.construct(loop.header);
    body_.assign(blocks.begin() + 1, blocks.end());
    for (Instruction* phi : loop.header->phis()) carried_.push_back({phi, incomingValue(*phi, latch_), nullptr});
    for (Instruction* phi : loop.header->merge()->phis()) {
      for (std::uint32_t i = 0; i < phi->operandCount(); i += 2) {
        Block* source = phi->blockOperand(i + 1);
        if (flow.contains(loop.header, source)) exits_.push_back({phi, phi->operand(i), source});
      }
    }
  }

  void run() {
    Block* end = latch_;
    for (std::uint64_t trip = 1; trip <= loop_.passes; ++trip) end = appendTrip(end, trip < loop_.passes);
    fixOutcome(loop_.test, loop_.passes > 0);
    // The last copy's end cannot be reached, so it can stand as the continue target.
    module_.rewrite(end->terminator(), Op::Branch, {loop_.header});
    loop_.header->setMerge(loop_.header->merge(), end);
    // Controls such as MinIterations are no longer true.
    module_.rewrite(loop_.header, Op::Label, {});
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

  void fixOutcome(Instruction* test, bool stays) {
    test->setOperand(0, boolConstant(module_, stays == loop_.staysIfTrue));
  }

  /// Returns the end of the new trip.
  Block* appendTrip(Block* previousEnd, bool stays) {
    for (Carried& value : carried_) value.current = cloner_[value.next];
    cloner_.clear();
    Block* start = function_.addBlock();
    Builder builder = Builder::atEnd(start, loop_.header->terminator()->location());
    for (const Carried& value : carried_) {
      cloner_.map(value.phi, builder.emit(Op::CopyObject, value.phi->type(), {value.current}));
      redefinitions_.push_back({value.phi, cloner_[value.phi]});
    }
    cloner_.cloneBlocks(body_);
    builder.branch(cloner_[body_.front()]);
    module_.rewrite(previousEnd->terminator(), Op::Branch, {start});

    fixOutcome(cloner_[loop_.test], stays);
    for (const Exit& exit : exits_) module_.appendOperands(exit.phi, {cloner_[exit.value], cloner_[exit.source]});
    for (const Block* block : body_) {
      for (Instruction* value : block->instructions()) {
        if (value->hasType()) redefinitions_.push_back({value, cloner_[value]});
      }
    }
    return cloner_[latch_];
  }

  const CountedLoop& loop_;
  Function& function_;
  Module& module_;
  Block* latch_;
  std::vector<Block*> body_;
  std::vector<Carried> carried_;
  std::vector<Exit> exits_;
  Cloner cloner_;
  std::vector<Redefinition>& redefinitions_;
};

/// The loops must not hold each other.
bool unroll(Function& function, std::span<const CountedLoop> loops) {
  const auto before = controlFlowOf(function);
  if (loops.empty() || !isRepairable(before->blocks())) return false;
  for (const CountedLoop& loop : loops) absorbContinueConstruct(*before, loop.header);
  tidyControlFlow(function);
  const auto flow = controlFlowOf(function);
  std::vector<Redefinition> redefinitions;
  for (const CountedLoop& loop : loops) Unroller(*flow, loop, redefinitions).run();
  foldBranches(function);
  repairSsa(function, redefinitions);
  return true;
}

}  // namespace

bool unrollLoops(Function& function, PassContext& context) {
  if (!function.module().isStructured()) return false;
  const auto flow = controlFlowOf(function);
  const std::vector<CountedLoop> loops = findCountedLoops(*flow);
  const bool droppedHint = dropHintsOfHugeLoops(loops);
  return unroll(function, chooseLoops(*flow, loops, context.options)) || droppedHint;
}

bool unrollForConstants(Function& function, PassContext& /*context*/) {
  return function.module().isStructured() && unroll(function, chooseRequiredLoops(function));
}

}  // namespace spvopt

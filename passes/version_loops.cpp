// Loop versioning for bounds checks (range check elimination), and partial unrolling.
//
// Rust checks each index in each trip, and a driver removes none of those branches. One test before the loop can show
// that they all pass. If it does not, the original loop runs, and a failed check ends the invocation where it always
// did. Where the trips read neighbouring elements, four go at a time, so that a driver can join their loads.
//
//   for (i = 0; i < n; ++i) {                 if (n >= 8 && first + n <= a.length())
//     if (first + i >= a.length()) return;      for (; i < n / 4 * 4; i += 4) sum += a[first + i] + ...;
//     sum += a[first + i];               =>   for (; i < n; ++i) { the original trip }
//   }

#include <algorithm>

#include "analysis/staging_loads.hpp"
#include "analysis/target.hpp"
#include "analysis/translators.hpp"
#include "analysis/uniformity.hpp"
#include "edit/assumptions.hpp"
#include "edit/branch_folding.hpp"
#include "edit/cfg_edit.hpp"
#include "edit/hoisting.hpp"
#include "edit/versioning.hpp"
#include "ir/effects.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

constexpr const char* kPassName = "version-loops";
/// In a longer trip, the checks and the loop's own branch are too small a part to be worth a second copy.
constexpr std::uint64_t kMaxCheckedTrip = 256;
constexpr std::uint64_t kMaxUnrolledTrip = 40;
/// About the instructions of one check in the test.
constexpr std::uint64_t kCheckSize = 12;

struct Plan {
  Block* loop;
  RuntimeTest test;
  bool isUnrolled;
};

/// Returns the loops without inner loops that leave a choice of version: none of their operations is convergent.
std::vector<Block*> findCandidates(const ControlFlow& flow) {
  std::vector<Block*> loops;
  for (Block* header : flow.blocks()) {
    if (!header->isLoopHeader() || isInOuterContinue(flow, header)) continue;
    const Blocks blocks = flow.construct(header);
    if (std::ranges::none_of(blocks.subspan(1), &Block::isLoopHeader) &&
        isSmallAndMayDiverge(blocks, kMaxCheckedTrip)) {
      loops.push_back(header);
    }
  }
  return loops;
}

bool hasUnrollingHint(const Block& loop) {
  return hasBit(loop.control(), LoopControl::Unroll) || hasBit(loop.control(), LoopControl::DontUnroll);
}

/// Whether a driver may unroll the loop in full, as it knows the count or is asked to. Strips would stop that.
bool driverMayUnroll(const TripCount& count) {
  return hasBit(count.loop->control(), LoopControl::Unroll) ||
         std::ranges::all_of(count.distance.symbols(), [](const Symbol& symbol) {
           return symbol.kind == Symbol::Value && symbol.value->isGlobal();
         });
}

class LoopVersioning {
 public:
  LoopVersioning(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        flow_(controlFlowOf(function)),
        aliasing_(function, context.options.assumeAliasing),
        indices_(function, workgroupSizeOf(function)),
        ranges_(function, indices_) {}

  bool run(Blocks candidates) {
    std::vector<Plan> plans;
    for (Block* loop : candidates) {
      if (std::optional<Plan> plan = planLoop(loop)) plans.push_back(std::move(*plan));
    }
    if (!plans.empty()) rewrite(plans);
    return !plans.empty();
  }

 private:
  std::optional<Plan> planLoop(Block* loop) {
    const std::optional<std::vector<Guard>> exits = findExitGuards(*flow_, loop);
    // With one exit there is no check to remove, and only unrolling could gain.
    if (!exits || (exits->size() == 1 && hasUnrollingHint(*loop))) return std::nullopt;
    const std::optional<TripCount> count = findTripCount(*flow_, indices_, loop);
    if (!count) return std::nullopt;
    const bool isUnrolled = gainsFromUnrolling(*count, exits->size());
    if ((exits->size() == 1 && !isUnrolled) || isFallback(*count)) return std::nullopt;

    // A test that the whole workgroup shares never makes a wave run both versions.
    for (const Assumptions::LocalIds ids : {Assumptions::LocalIds::All, Assumptions::LocalIds::Own}) {
      Assumptions assumptions = assumptionsBefore(loop, ids);
      assumptions.expectTrips(loop, target::kTripsToRepayTest);
      if (!assumptions.assumeAll(*exits) || !assumptions.test().findTrips(loop)) continue;
      Plan plan{loop, assumptions.test(), isUnrolled};
      return commitTo(plan) ? std::optional(std::move(plan)) : std::nullopt;
    }
    if (exits->size() > 1)
      remark(loop, "the checks stay: each exit must compare an affine index with an invariant limit, in a loop of " +
                       std::to_string(target::kTripsToRepayTest) + " trips or more");
    return std::nullopt;
  }

  Assumptions assumptionsBefore(Block* loop, Assumptions::LocalIds ids) {
    const auto isAvailable = [this, loop](const Instruction& value) {
      return value.block() != loop && flow_->dominates(value.block(), loop);
    };
    const auto isStable = [this](const Instruction& load) {
      return aliasing_.isReadOnly(PointerPath(load.operand(0)));
    };
    return {{flow_.get(), &indices_, &ranges_, flow_->enclosingLoop(loop), {isAvailable, isStable}}, ids};
  }

  bool commitTo(const Plan& plan) {
    const std::uint64_t copies = plan.isUnrolled ? target::kScalarsPerLoad : 1;
    const std::uint64_t growth =
        copies * versionedSize(*flow_, flow_->construct(plan.loop)) + kCheckSize * plan.test.checks.size();
    if (!isRepairable_) isRepairable_ = isRepairable(flow_->blocks());
    if (!*isRepairable_) return false;
    if (growth > context_.growthLeft(function_.module())) {
      remark(plan.loop, "the loop is not versioned: the module has used up its budget for growth");
      return false;
    }
    context_.grow(growth);
    const std::size_t checks = plan.test.guards.size();
    const std::string freed = " without " + std::to_string(checks) + (checks == 1 ? " check" : " checks");
    remark(plan.loop, "the loop is versioned" + (checks > 0 ? freed : "") +
                          (plan.isUnrolled ? ", and unrolled by " + std::to_string(copies) : ""));
    return true;
  }

  /// A driver cannot join loads across a branch or a store.
  bool gainsFromUnrolling(const TripCount& count, std::size_t exits) {
    const Blocks blocks = flow_->construct(count.loop);
    const auto branches = std::ranges::count_if(blocks, [&](const Block* block) {
      return flow_->dominates(block, indices_.loop(count.loop).latch) && !block->terminator()->is(Op::Branch);
    });
    if (driverMayUnroll(count) || hasUnrollingHint(*count.loop) || std::cmp_greater(branches, exits)) return false;
    std::uint64_t size = 0;
    bool readsNeighbours = false;
    for (const Block* block : blocks) {
      if (!flow_->dominates(block, indices_.loop(count.loop).latch)) continue;
      for (const Instruction* instruction : block->instructions()) {
        if (++size > kMaxUnrolledTrip || mayWriteMemory(*instruction)) return false;
        readsNeighbours = readsNeighbours || readsNextScalar(*instruction, count.loop);
      }
    }
    // Lanes with different counts would wait for each other in the strips, and again in the remainder.
    return readsNeighbours && isUniform(count);
  }

  bool readsNextScalar(const Instruction& load, Block* loop) {
    if (!isMovableLoad(load) || !load.type()->isScalar()) return false;
    const PointerPath path(load.operand(0));
    if (!isBufferClass(path.storageClass()) || isUniformBuffer(*path.root()) || path.indices().empty()) return false;
    const std::optional<IndexForm> index = indices_.formOf(path.indices().back());
    return index && index->factorOf(Symbol::iterationOf(loop)) == IndexForm(1);
  }

  bool isUniform(const TripCount& count) {
    if (!uniformity_) uniformity_.emplace(function_, aliasing_, InstructionSet(function_.module()));
    return std::ranges::all_of(count.distance.symbols(), [&](const Symbol& symbol) {
      return symbol.kind == Symbol::Value ? uniformity_->isUniformAt(symbol.value, count.loop)
                                          : symbol.kind != Symbol::LocalId;
    });
  }

  /// Whether the loop looks like what tiling or this pass leaves for edges and remainders.
  bool isFallback(const TripCount& count) {
    if (!stagingLoads_) stagingLoads_ = findStagingLoads(function_);
    for (const Block* block : flow_->construct(count.loop)) {
      for (const Instruction* load : block->instructions()) {
        const auto isStaged = [&](const Instruction* staging) { return readSameBuffer(*load, *staging); };
        if (load->is(Op::Load) && std::ranges::any_of(*stagingLoads_, isStaged)) return true;
      }
    }
    // A remainder starts where a selection with a loop has left off, and a whole clone stands in the arm beside one.
    const Block* header = driverMayUnroll(count) ? flow_->enclosingHeader(count.loop) : nullptr;
    for (const InductionVariable& counter : indices_.loop(count.loop).inductionVariables) {
      if (!header && counter.start->is(Op::Phi)) header = flow_->headerMergingAt(counter.start->block());
    }
    if (!header || header->isLoopHeader() || flow_->construct(header).size() > kMaxCheckedTrip) return false;
    return std::ranges::any_of(flow_->construct(header), [&](const Block* block) {
      return block->isLoopHeader() && flow_->enclosingHeader(block) == header && block != count.loop &&
             !flow_->dominates(count.loop, block) && !flow_->dominates(block, count.loop);
    });
  }

  void rewrite(std::span<const Plan> plans) {
    std::vector<Block*> loops;
    for (const Plan& plan : plans) loops.push_back(plan.loop);
    const std::vector<LoopBoundary> boundaries = insertPreheadersAndExits(*flow_, loops);
    const auto flow = controlFlowOf(function_);
    FormEmitter forms(function_, indices_);
    std::vector<Redefinition> redefinitions;
    std::vector<Strips> peeled;
    for (std::size_t i = 0; i < plans.size(); ++i) {
      const auto& [loop, test, isUnrolled] = plans[i];
      if (driverMayUnroll(test.countOf(loop))) {
        versionLoop(*flow, loop, boundaries[i], test.emit(forms, boundaries[i].entry), redefinitions);
        for (const Guard& guard : test.guards) passGuard(guard, guard.branch);
        continue;
      }
      Cloner cloner(function_);
      peeled.push_back(peelStrips(*flow, loop, test, {isUnrolled ? target::kScalarsPerLoad : 1, true}, forms, cloner,
                                  redefinitions));
    }
    foldBranches(function_);
    repairSsa(function_, redefinitions);
    for (const Strips& strips : peeled) hoistInvariants(*controlFlowOf(function_), aliasing_, strips, true);
  }

  void remark(const Block* loop, std::string message) {
    context_.remark(kPassName, function_, *loop, std::move(message));
  }

  Function& function_;
  PassContext& context_;
  std::shared_ptr<const ControlFlow> flow_;
  Aliasing aliasing_;
  AffineIndices indices_;
  ValueRanges ranges_;
  // Most functions need none of these.
  std::optional<Uniformity> uniformity_;
  std::optional<std::vector<Instruction*>> stagingLoads_;
  std::optional<bool> isRepairable_;
};

}  // namespace

// The test may need a built-in variable, which only an entry point can list.
bool versionLoops(Function& function, PassContext& context) {
  if (!function.module().isStructured() || function.entryPoints().empty() || function.hasOneBlock()) return false;
  const bool tidied = tidyControlFlow(function);
  const std::vector<Block*> candidates = findCandidates(*controlFlowOf(function));
  return (!candidates.empty() && mayComputeUnsigned(function) && LoopVersioning(function, context).run(candidates)) ||
         tidied;
}

}  // namespace spvopt

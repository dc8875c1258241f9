// Where the invocations of a workgroup read the same buffer data again and again, they copy it once, together, into
// Workgroup memory and read it there.
//
//   for (i = 0; i < k; ++i)            for (t = 0; t < k; t += 16) {
//     sum += a[row * k + i]              barrier();
//          * b[i * n + col];     =>      tileA[y][x] = a[row * k + t + x];
//                                        tileB[y][x] = b[(t + y) * n + col];
//                                        barrier();
//                                        for (i = 0; i < 16 && t + i < k; ++i) sum += tileA[y][i] * tileB[i][x];
//                                      }
//
// The planner looks at each loop and each straight run of code: the region of each access, the boxes that these
// unite into, and the tile that fits the budget and pays. Only then does the rewrite change anything. It keeps its
// state in local variables, which the pipeline's next mem2reg promotes.

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "edit/cfg_edit.hpp"
#include "passes/copy_to_workgroup/planner.hpp"
#include "passes/copy_to_workgroup/rewrite.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace tiling {
namespace {

/// This cheap filter spares most kernels the analyses: reuse needs an access in a loop, or many loads.
bool mayHaveReuse(const Function& function, std::span<const BufferAccess> accesses, std::uint32_t minReuse) {
  const auto flow = controlFlowOf(function);
  const auto loads = std::ranges::count(accesses, false, &BufferAccess::isStore);
  return loads >= std::max(minReuse, 1U) || std::ranges::any_of(accesses, [&](const BufferAccess& access) {
           return flow->loopOf(access.instruction->block()) != nullptr;
         });
}

/// Each buffer is checked against all others for aliasing, so their number must be bounded.
constexpr std::size_t kMaxBuffers = 128;

bool hasTooManyBuffers(const Function& function) {
  InstructionSet buffers(function.module());
  forEachUse(function, [&](const Instruction* value) {
    if (value->isVariable() && isBufferClass(value->type()->storageClass())) buffers.insert(value);
  });
  return buffers.size() > kMaxBuffers;
}

/// A barrier that some invocation misses hangs the device, so the result is not taken on trust.
void checkBarriers(const Kernel& before, std::span<const StagedScope> scopes, const WorkgroupCode& code) {
  const Function& function = before.function;
  // Barriers keep the writers of these away from their readers.
  InstructionSet settled(function.module());
  if (code.ballots()) settled.insert(code.ballots());
  for (const StagedScope& scope : scopes) {
    for (const StagedTile& staged : scope.tiles) settled.insert(staged.promotion->storage());
  }
  InstructionSet stableLoads(function.module());
  // Each vote advances this local just before its barrier, so the local is uniform if all the barriers are.
  if (const Instruction* round = code.voteRound()) {
    settled.insert(round);
    stableLoads.insert(round);
  }
  for (const Block* block : function.blocks()) {
    for (const Instruction* load : block->instructions()) {
      if (before.stableLoads.contains(load) || (load->is(Op::Load) && settled.contains(rootOf(load->operand(0))))) {
        stableLoads.insert(load);
      }
    }
  }
  const Uniformity uniformity(function, before.aliasing, stableLoads);
  for (const Instruction* barrier : code.barriers()) {
    if (barrier->isErased() || uniformity.isUniformBlock(barrier->block())) continue;
    throw std::logic_error(describePlace(function, *barrier) + ": a new barrier is not in uniform control flow");
  }
}

bool tileKernel(Function& function, std::vector<BufferAccess> accesses, PassContext& context) {
  const auto leaveAlone = [&](const std::string& reason) {
    context.remark(kPassName, function, *accesses[0].instruction, "no copy to workgroup memory: " + reason);
    return false;
  };
  const std::optional<WorkgroupSize> size = workgroupSizeOf(function);
  if (!size) return leaveAlone("specialization can change the workgroup size");
  if (size->invocations() == 1) return leaveAlone("the workgroup is a single invocation");
  if (hasTooManyBuffers(function))
    return leaveAlone("the kernel uses more than " + std::to_string(kMaxBuffers) + " buffers");
  const std::optional<std::uint64_t> inUse = workgroupBytesInUse(function, context.options.preserveInterface);
  if (!inUse) return leaveAlone("the kernel's own workgroup memory is sized by specialization, or laid out explicitly");

  const PassOptions& options = context.options;
  Kernel kernel(function, *size, options.assumeAliasing, std::move(accesses));
  Budget budget(function.module(), std::max(options.workgroupCopy.capacityBytes, *inUse) - *inUse);
  PromotionEngine engine(function.module(), options.promotion.get());
  const std::vector<ScopePlan> plans = planKernel(kernel, budget, engine, context);
  WorkgroupCode code(function, *size);
  const std::vector<StagedScope> scopes = stagePlans(kernel, plans, budget, engine, code, context);
  if (scopes.empty()) return false;

  rewriteKernel(function, scopes, code);
  checkBarriers(kernel, scopes, code);
  return true;
}

}  // namespace
}  // namespace tiling

bool copyToWorkgroup(Function& function, PassContext& context) {
  if (!function.module().isStructured() || !function.isEntryPointOnlyFor({ExecutionModel::GLCompute})) return false;
  const bool tidied = tidyControlFlow(function);
  std::vector<tiling::BufferAccess> accesses = tiling::findBufferAccesses(function);
  if (!tiling::mayHaveReuse(function, accesses, context.options.workgroupCopy.minReuse)) return tidied;
  return tiling::tileKernel(function, std::move(accesses), context) || tidied;
}

}  // namespace spvopt

// Where the invocations of a workgroup read the same buffer data again and again, they copy it once, together, into
// Workgroup memory and read it there.
//
//   for (i = 0; i < k; ++i)            if (k >= 32 && all guards hold at the corners of the workgroup)
//     sum += a[row * k + i]              for (; i < k / 32 * 32; i += 32) {
//          * b[i * n + col];     =>        copy 16x32 of a and 32x16 of b, between barriers;
//                                          for (t = 0; t < 32; ++t) sum += tileA[y][t] * tileB[t][x];
//                                        }
//                                      for (; i < k; ++i) the original trip;
//
// This is loop tiling with versioning. The planner looks at each loop and each straight run of code: the region of each
// access, the boxes that these unite into, the tiles that fit the budget and pay, and the uniform test under which they
// need no guards. Only then does the rewrite change anything.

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
  forEachAddressUse(function, [&](const Instruction* value) {
    if (value->isVariable() && isBufferClass(value->type()->storageClass())) buffers.insert(value);
  });
  return buffers.size() > kMaxBuffers;
}

/// A barrier that some invocation misses hangs the device, so the result is not taken on trust.
void checkBarriers(const Kernel& before, std::span<const StagedScope> scopes, const WorkgroupCode& code) {
  const Function& function = before.function;
  // Barriers keep the writers of a tile away from its readers.
  InstructionSet settled(function.module());
  for (const StagedScope& scope : scopes) {
    for (const StagedTile& staged : scope.tiles) settled.insert(staged.promotion->storage());
  }
  // The root of a physical pointer may have been cloned. It may alias any buffer, so all are stable if one is.
  bool arePhysicalStable = false;
  for (const BufferAccess& access : before.accesses) {
    if (!before.stableLoads.contains(access.instruction)) continue;
    settled.insert(access.root);
    arePhysicalStable |= access.isPhysical();
  }
  InstructionSet stableLoads(function.module());
  forEachInstruction(function, [&](const Instruction* load) {
    if (!load->is(Op::Load)) return;
    const Instruction* root = rootOf(load->operand(0));
    const bool isPhysical = root->type()->storageClass() == StorageClass::PhysicalStorageBuffer;
    if (settled.contains(root) || (isPhysical && arePhysicalStable)) stableLoads.insert(load);
  });
  const Uniformity uniformity(function, before.aliasing, stableLoads);
  for (const Instruction* barrier : code.barriers()) {
    if (barrier->isErased() || uniformity.isUniformBlock(barrier->block())) continue;
    throw std::logic_error(describePlace(function, *barrier) + ": a new barrier is not in uniform control flow");
  }
}

/// Returns why no tiles can be planned for `size`, the default workgroup size of `function`, or null if they can.
const char* whyNotThisSize(const Function& function, const std::optional<WorkgroupSize>& size) {
  if (!size) return "the workgroup size is computed by specialization; --freeze-spec-const lifts that";
  if (size->invocations() > 1) return nullptr;
  return workgroupSizeOf(function)
             ? "the workgroup is a single invocation"
             : "the default workgroup size is 1; give the real one with --set-spec-const-default-value";
}

bool tileKernel(Function& function, PassContext& context) {
  const std::optional<WorkgroupSize> size = defaultWorkgroupSizeOf(function);
  // Many kernels leave their size to specialization, and only a remark needs a closer look at those.
  const char* sizeObstacle = whyNotThisSize(function, size);
  if (sizeObstacle && !context.options.wantRemarks) return false;
  std::vector<BufferAccess> accesses = findBufferAccesses(function);
  if (!mayHaveReuse(function, accesses, context.options.workgroupCopy.minReuse)) return false;

  const auto leaveAlone = [&](const std::string& reason) {
    context.remark(kPassName, function, *accesses[0].instruction, "no copy to workgroup memory: " + reason);
    return false;
  };
  if (sizeObstacle) return leaveAlone(sizeObstacle);
  if (hasTooManyBuffers(function))
    return leaveAlone("the kernel uses more than " + std::to_string(kMaxBuffers) + " buffers");
  const std::optional<std::uint64_t> inUse = workgroupBytesInUse(function, context.options.preserveInterface);
  if (!inUse) return leaveAlone("the kernel's own workgroup memory is sized by specialization, or laid out explicitly");

  const PassOptions& options = context.options;
  Kernel kernel(function, size.value(), options.assumeAliasing, std::move(accesses));
  Budget budget(function.module(), options.workgroupCopy.capacityBytes, *inUse);
  PromotionEngine engine(function.module(), options.promotion.get());
  const std::vector<ScopePlan> plans = planKernel(kernel, budget, engine, context);
  WorkgroupCode code(function.module(), kernel.size);
  const std::vector<StagedScope> scopes = stagePlans(kernel, plans, budget, engine, code, context);
  if (scopes.empty()) return false;

  rewriteKernel(kernel, scopes, code, engine.hasDefaultCopyIn());
  checkBarriers(kernel, scopes, code);
  return true;
}

}  // namespace
}  // namespace tiling

bool copyToWorkgroup(Function& function, PassContext& context) {
  if (!function.module().isStructured() || !function.isEntryPointOnlyFor({ExecutionModel::GLCompute})) return false;
  const bool tidied = tidyControlFlow(function);
  return tiling::tileKernel(function, context) || tidied;
}

}  // namespace spvopt

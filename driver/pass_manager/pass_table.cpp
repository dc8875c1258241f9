#include "driver/pass_manager/pass_table.hpp"

#include <algorithm>

#include "driver/pass_manager/pipeline.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

// Every pass that a pipeline runs has a row, which gives it a flag and a name.
constexpr Pass kPasses[] = {
    {"-O", "Optimize for speed; the default", optimizeForSpeed},
    {"-Os", "Optimize for size", optimizeForSize},
    {"--mem2reg", "Promote local variables to SSA values", mem2reg, Then::RemoveDeadCode, Idempotent::Yes},
    {"--inline", "Inline calls, up to a growth budget", inlineFunctions, Then::RemoveDeadCode},
    {"--simplify", "Fold instructions and branches, and merge equal values", simplify, Then::RemoveDeadCode},
    {"--propagate-constants", "Find the values that stay constant around loops", propagateConstants,
     Then::RemoveDeadCode},
    {"--reassociate", "Regroup integer sums and products where that is shorter", reassociate, Then::RemoveDeadCode},
    {"--split-phis", "Give the members of struct and array phis their own phis", splitPhis, Then::RemoveDeadCode},
    {"--simplify-cfg", "Merge blocks, and drop empty ones and constructs that choose nothing", simplifyCfg},
    {"--thread-branches", "Lead edges past the branches that they decide", threadBranches, Then::RemoveDeadCode},
    {"--convert-ifs", "Turn branches around cheap operations into selects", convertIfs},
    {"--unroll", "Unroll the loops that ask for it, and those that run once", unrollLoops, Then::RemoveDeadCode},
    {"--version-loops", "Free loops of their bounds checks with one test, and unroll them in part", versionLoops,
     Then::RemoveDeadCode},
    {"--dce", "Remove instructions whose results and effects are unused", eliminateDeadCode, Then::RemoveDeadCode,
     Idempotent::Yes},
    {"--copy-to-workgroup", "Copy buffer data that a workgroup reads many times to workgroup memory", copyToWorkgroup,
     Then::RemoveDeadCode},
    {"--remove-dead-globals", "Remove unused functions, variables, constants and types", removeDeadGlobals},

    {"--split-aggregates", "Split local structs and arrays that are indexed dynamically in part", splitAggregates,
     Then::RemoveDeadCode},
    {"--forward-copies", "Read local copies at their source, and make constant ones tables", forwardCopies,
     Then::RemoveDeadCode},
    {"--narrow-loads", "Load only the members that are used", narrowLoads, Then::RemoveDeadCode},
    {"--share-loads", "Load an input or uniform vector once for all lanes and branches", shareLoads,
     Then::RemoveDeadCode},
    {"--eliminate-redundant-loads", "Reuse values that were just loaded or stored", eliminateRedundantLoads,
     Then::RemoveDeadCode},
    {"--eliminate-dead-stores", "Remove stores that are overwritten or never read", eliminateDeadStores,
     Then::RemoveDeadCode},
    {"--combine-stores", "Store a vector or small array at once where all its members are set", combineStores,
     Then::RemoveDeadCode},
    {"--remove-unread-stores", "Remove stores to Private and Workgroup variables that nothing reads",
     removeUnreadStores, Then::RemoveDeadCode},
    {"--promote-outputs", "Build outputs in locals and store them once", promoteOutputs, Then::RemoveDeadCode},

    {"--promote-storage", "Keep each value in the narrowest storage: the next three, and their clean-up",
     promoteStorage, Then::RemoveDeadCode},
    {"--narrow-variables", "Make Private variables, and unshared Workgroup elements, local", narrowVariables,
     Then::RemoveDeadCode},
    {"--build-in-place", "Build a large result in its target, not in a temporary", buildInPlace, Then::RemoveDeadCode},
    {"--promote-in-loops", "Copy the buffer elements that a loop goes back to into locals", promoteInLoops},

    {"--legalize-hlsl", "Make the output of an HLSL front end valid: inlining, clean-up and the next seven",
     legalizeHlsl},
    {"--retype-pointers", "Give pointers the storage class and layout of their variables", retypePointers},
    {"--unroll-for-constants", "Unroll the loops that keep an image offset from being constant", unrollForConstants,
     Then::RemoveDeadCode},
    {"--trace-interpolants", "Interpolate inputs in place of their copies", traceInterpolants, Then::RemoveDeadCode},
    {"--number-handles", "Hold numbers in place of resources in variables, phis and calls", numberHandles,
     Then::Legalize},
    {"--flatten-descriptors", "Flatten arrays of arrays, and structs, of descriptors", flattenDescriptors},
    {"--branch-on-choices", "Turn selects of resources and offsets into branches around their uses", branchOnChoices,
     Then::RemoveDeadCode},
    {"--place-interlock", "Join the critical sections of a fragment shader into one", placeInterlock},

    {"--legalize-vulkan", "Repair layouts and other decorations that Vulkan refuses in rust-gpu's output",
     legalizeForVulkan},
    {"--strip-debug", "Remove names, source text, locations and debug information", stripDebug},
    {"--strip-nonsemantic", "Remove non-semantic instructions and HLSL reflection", stripNonSemantic},
    {"--compact-ids", "Number the ids from 1 without gaps", compactIds},
    {"--set-spec-const-default-value", "Set specialization defaults, as in \"0:16 1:true\"", setSpecConstantDefaults},
    {"--freeze-spec-const", "Turn specialization constants into constants of their defaults", freezeSpecConstants},
    {"--fold-spec-const-op-composite", "Fold the specialization constants that cannot vary", foldSpecConstants},
    {"--remove-unused-interface-variables", "List in each entry point just the variables that it uses",
     removeUnusedInterfaceVariables},
    {"--remove-unread-outputs", "Remove the outputs that --next-stage does not read", removeUnreadOutputs,
     Then::RemoveDeadCode},
    {"--dead-lanes", "Remove the work for vector lanes and members that nothing reads", removeDeadLanes,
     Then::RemoveDeadCode},
    {"--narrow-vectors", "Compute with shorter vectors where the last lanes are dropped", narrowVectors,
     Then::RemoveDeadCode},
    {"--gather-lanes", "Move runs of lanes with one shuffle, not an extract for each", gatherLanes,
     Then::RemoveDeadCode},
    {"--vectorize", "Join scalar operations into vector ones where that is shorter", vectorizeScalars,
     Then::RemoveDeadCode},
};

const Pass* rowOf(const PassFunction& function) {
  const auto* row = std::ranges::find(kPasses, function, &Pass::function);
  return row != std::end(kPasses) ? row : nullptr;
}

}  // namespace

std::span<const Pass> allPasses() { return kPasses; }

const Pass* findPass(std::string_view flag) {
  for (const Pass& pass : kPasses) {
    if (pass.flag == flag) return &pass;
  }
  return nullptr;
}

bool isIdempotent(const PassFunction& function) {
  const Pass* row = rowOf(function);
  return row && row->idempotent == Idempotent::Yes;
}

std::string_view nameOf(const PassFunction& function) {
  const Pass* row = rowOf(function);
  return row ? row->flag : "a pass that the pass table lacks";
}

}  // namespace spvopt

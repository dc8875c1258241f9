#pragma once

// Each pass returns whether it changed anything, and its file opens with its purpose and algorithm. A function pass is
// only run on functions that have a body.

#include "ir/module.hpp"
#include "passes/context.hpp"

namespace spvopt {

bool mem2reg(Function& function, PassContext& context);
bool inlineFunctions(Module& module, PassContext& context);
bool simplify(Function& function, PassContext& context);
bool propagateConstants(Function& function, PassContext& context);
bool reassociate(Function& function, PassContext& context);
bool splitPhis(Function& function, PassContext& context);
bool simplifyCfg(Function& function, PassContext& context);
bool threadBranches(Function& function, PassContext& context);
bool convertIfs(Function& function, PassContext& context);
bool unrollLoops(Function& function, PassContext& context);
bool versionLoops(Function& function, PassContext& context);
bool eliminateDeadCode(Function& function, PassContext& context);
bool removeDeadGlobals(Module& module, PassContext& context);

// Loads, stores and the variables that mem2reg leaves.
bool splitAggregates(Function& function, PassContext& context);
bool forwardCopies(Function& function, PassContext& context);
bool narrowLoads(Function& function, PassContext& context);
bool shareLoads(Function& function, PassContext& context);
bool eliminateRedundantLoads(Function& function, PassContext& context);
bool eliminateDeadStores(Function& function, PassContext& context);
bool combineStores(Function& function, PassContext& context);
bool removeUnreadStores(Module& module, PassContext& context);
bool promoteOutputs(Function& function, PassContext& context);
bool copyToWorkgroup(Function& function, PassContext& context);

// Scoped-storage promotion. They need inlined code with plain indices, and leave locals for mem2reg.
bool narrowVariables(Module& module, PassContext& context);
bool buildInPlace(Function& function, PassContext& context);
bool promoteInLoops(Function& function, PassContext& context);

// The legalization of HLSL. driver/pass_manager/legalization.cpp has their order.
bool retypePointers(Function& function, PassContext& context);
bool unrollForConstants(Function& function, PassContext& context);
bool traceInterpolants(Function& function, PassContext& context);
bool numberHandles(Module& module, PassContext& context);
bool flattenDescriptors(Module& module, PassContext& context);
bool branchOnChoices(Function& function, PassContext& context);
bool placeInterlock(Function& function, PassContext& context);

// Passes that change what the host sees of a module, or only its form.
bool legalizeForVulkan(Module& module, PassContext& context);
bool stripDebug(Module& module, PassContext& context);
bool stripNonSemantic(Module& module, PassContext& context);
bool compactIds(Module& module, PassContext& context);
/// `list` holds pairs such as "0:16 1:true".
bool setSpecConstantDefaults(Module& module, PassContext& context, std::string_view list);
bool freezeSpecConstants(Module& module, PassContext& context);
bool foldSpecConstants(Module& module, PassContext& context);
bool removeUnusedInterfaceVariables(Module& module, PassContext& context);
bool removeUnreadOutputs(Module& module, PassContext& context);

// Passes on the lanes of vectors.
bool removeDeadLanes(Function& function, PassContext& context);
bool narrowVectors(Function& function, PassContext& context);
bool gatherLanes(Function& function, PassContext& context);
bool vectorizeScalars(Function& function, PassContext& context);

}  // namespace spvopt

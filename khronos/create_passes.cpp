// The Create...Pass() functions. One that has a flag of spirv-opt gives a token for that flag, and the table of flags
// then decides whose pass runs. The others give the real library's token.
//
// None is left out, since a program that found one only in a static SPIRV-Tools would link the real Optimizer with it.
#include "khronos/pass_token.hpp"
#include "khronos/real_library.hpp"

namespace spvtools {
namespace {

using spvopt::khronos::PassRequest;
using spvopt::khronos::PassToken;
using Locations = std::unordered_set<uint32_t>;

/// The types of the arguments choose among the overloads of `self`, which is the calling function.
template <typename... Parameters>
PassToken realToken(std::type_identity_t<PassToken (*)(Parameters...)> self, Parameters... arguments) {
  const spvopt::khronos::RealLibraryScope scope;
  return spvopt::khronos::real(self)(arguments...);
}

template <typename... Parameters>
PassToken flagToken(PassRequest request, std::type_identity_t<PassToken (*)(Parameters...)> self,
                    Parameters... arguments) {
  if (spvopt::khronos::isInRealLibrary()) return realToken<Parameters...>(self, arguments...);
  return spvopt::khronos::makeToken(std::move(request));
}

PassRequest deadCodeElimination(bool preservesInterface) {
  return {"--eliminate-dead-code-aggressive", preservesInterface};
}

}  // namespace

#define SPVOPT_TOKEN(function, flag) \
  PassToken function() { return flagToken({flag}, function); }

SPVOPT_TOKEN(CreateNullPass, "")
SPVOPT_TOKEN(CreatePropagateLineInfoPass, "")
SPVOPT_TOKEN(CreateRedundantLineInfoElimPass, "")
SPVOPT_TOKEN(CreateAmdExtToKhrPass, "--amd-ext-to-khr")
SPVOPT_TOKEN(CreateBlockMergePass, "--merge-blocks")
SPVOPT_TOKEN(CreateCCPPass, "--ccp")
SPVOPT_TOKEN(CreateCFGCleanupPass, "--cfg-cleanup")
SPVOPT_TOKEN(CreateCanonicalizeIdsPass, "--canonicalize-ids")
SPVOPT_TOKEN(CreateCodeSinkingPass, "--code-sink")
SPVOPT_TOKEN(CreateCombineAccessChainsPass, "--combine-access-chains")
SPVOPT_TOKEN(CreateCompactIdsPass, "--compact-ids")
SPVOPT_TOKEN(CreateConvertRelaxedToHalfPass, "--convert-relaxed-to-half")
SPVOPT_TOKEN(CreateCopyPropagateArraysPass, "--copy-propagate-arrays")
SPVOPT_TOKEN(CreateDeadBranchElimPass, "--eliminate-dead-branches")
SPVOPT_TOKEN(CreateDeadInsertElimPass, "--eliminate-dead-inserts")
SPVOPT_TOKEN(CreateDeadVariableEliminationPass, "--eliminate-dead-variables")
SPVOPT_TOKEN(CreateDescriptorArrayScalarReplacementPass, "--descriptor-array-scalar-replacement")
SPVOPT_TOKEN(CreateDescriptorCompositeScalarReplacementPass, "--descriptor-composite-scalar-replacement")
SPVOPT_TOKEN(CreateDescriptorScalarReplacementPass, "--descriptor-scalar-replacement")
SPVOPT_TOKEN(CreateEliminateDeadConstantPass, "--eliminate-dead-const")
SPVOPT_TOKEN(CreateEliminateDeadFunctionsPass, "--eliminate-dead-functions")
SPVOPT_TOKEN(CreateEliminateDeadInputComponentsSafePass, "--eliminate-dead-input-components")
SPVOPT_TOKEN(CreateEliminateDeadMembersPass, "--eliminate-dead-members")
SPVOPT_TOKEN(CreateFixFuncCallArgumentsPass, "--fix-func-call-param")
SPVOPT_TOKEN(CreateFixStorageClassPass, "--fix-storage-class")
SPVOPT_TOKEN(CreateFlattenDecorationPass, "--flatten-decorations")
SPVOPT_TOKEN(CreateFoldSpecConstantOpAndCompositePass, "--fold-spec-const-op-composite")
SPVOPT_TOKEN(CreateFreezeSpecConstantValuePass, "--freeze-spec-const")
SPVOPT_TOKEN(CreateGraphicsRobustAccessPass, "--graphics-robust-access")
SPVOPT_TOKEN(CreateIfConversionPass, "--if-conversion")
SPVOPT_TOKEN(CreateInlineExhaustivePass, "--inline-entry-points-exhaustive")
SPVOPT_TOKEN(CreateInlineOpaquePass, "--inline-entry-points-opaque")
SPVOPT_TOKEN(CreateInsertExtractElimPass, "--eliminate-insert-extract")
SPVOPT_TOKEN(CreateInterpolateFixupPass, "--interpolate-fixup")
SPVOPT_TOKEN(CreateLegalizeMultidimArrayPass, "--legalize-multidim-array")
SPVOPT_TOKEN(CreateLocalAccessChainConvertPass, "--convert-local-access-chains")
SPVOPT_TOKEN(CreateLocalMultiStoreElimPass, "--eliminate-local-multi-store")
SPVOPT_TOKEN(CreateLocalRedundancyEliminationPass, "--local-redundancy-elimination")
SPVOPT_TOKEN(CreateLocalSingleBlockLoadStoreElimPass, "--eliminate-local-single-block")
SPVOPT_TOKEN(CreateLocalSingleStoreElimPass, "--eliminate-local-single-store")
SPVOPT_TOKEN(CreateLoopInvariantCodeMotionPass, "--loop-invariant-code-motion")
SPVOPT_TOKEN(CreateLoopPeelingPass, "--loop-peeling")
SPVOPT_TOKEN(CreateLoopUnswitchPass, "--loop-unswitch")
SPVOPT_TOKEN(CreateMergeReturnPass, "--merge-return")
SPVOPT_TOKEN(CreateOpExtInstWithForwardReferenceFixupPass, "--fix-opextinst-opcodes")
SPVOPT_TOKEN(CreatePrivateToLocalPass, "--private-to-local")
SPVOPT_TOKEN(CreateRedundancyEliminationPass, "--redundancy-elimination")
SPVOPT_TOKEN(CreateRelaxFloatOpsPass, "--relax-float-ops")
SPVOPT_TOKEN(CreateRemoveDontInlinePass, "--remove-dont-inline")
SPVOPT_TOKEN(CreateRemoveDuplicatesPass, "--remove-duplicates")
SPVOPT_TOKEN(CreateRemoveUnusedInterfaceVariablesPass, "--remove-unused-interface-variables")
SPVOPT_TOKEN(CreateReplaceDescArrayAccessUsingVarIndexPass, "--replace-desc-array-access-using-var-index")
SPVOPT_TOKEN(CreateReplaceInvalidOpcodePass, "--replace-invalid-opcode")
SPVOPT_TOKEN(CreateResolveBindingConflictsPass, "--resolve-binding-conflicts")
SPVOPT_TOKEN(CreateSSARewritePass, "--ssa-rewrite")
SPVOPT_TOKEN(CreateSimplificationPass, "--simplify-instructions")
SPVOPT_TOKEN(CreateSplitCombinedImageSamplerPass, "--split-combined-image-sampler")
SPVOPT_TOKEN(CreateSpreadVolatileSemanticsPass, "--spread-volatile-semantics")
SPVOPT_TOKEN(CreateStrengthReductionPass, "--strength-reduction")
SPVOPT_TOKEN(CreateStripDebugInfoPass, "--strip-debug")
SPVOPT_TOKEN(CreateStripNonSemanticInfoPass, "--strip-nonsemantic")
SPVOPT_TOKEN(CreateStripReflectInfoPass, "--strip-nonsemantic")
SPVOPT_TOKEN(CreateTrimCapabilitiesPass, "--trim-capabilities")
SPVOPT_TOKEN(CreateUnifyConstantPass, "--unify-const")
SPVOPT_TOKEN(CreateUpgradeMemoryModelPass, "--upgrade-memory-model")
SPVOPT_TOKEN(CreateVectorDCEPass, "--vector-dce")
SPVOPT_TOKEN(CreateWorkaround1209Pass, "--workaround-1209")
SPVOPT_TOKEN(CreateWrapOpKillPass, "--wrap-opkill")

#undef SPVOPT_TOKEN

// These numbers only tune the passes of SPIRV-Tools.

PassToken CreateScalarReplacementPass(uint32_t limit) {
  return flagToken({"--scalar-replacement"}, CreateScalarReplacementPass, limit);
}

PassToken CreateReduceLoadSizePass(double threshold) {
  return flagToken({"--reduce-load-size"}, CreateReduceLoadSizePass, threshold);
}

// We have a pass for only some values of these arguments.

PassToken CreateAggressiveDCEPass() { return flagToken(deadCodeElimination(false), CreateAggressiveDCEPass); }

PassToken CreateAggressiveDCEPass(bool preserve) {
  return flagToken(deadCodeElimination(preserve), CreateAggressiveDCEPass, preserve);
}

PassToken CreateAggressiveDCEPass(bool preserve, bool remove) {
  if (remove) return realToken(CreateAggressiveDCEPass, preserve, remove);
  return flagToken(deadCodeElimination(preserve), CreateAggressiveDCEPass, preserve, remove);
}

PassToken CreateLoopUnrollPass(bool fully, int factor) {
  if (!fully) return realToken(CreateLoopUnrollPass, fully, factor);
  return flagToken({"--loop-unroll"}, CreateLoopUnrollPass, fully, factor);
}

// These have no flag, or arguments that the real library is the one to judge.

PassToken CreateEliminateDeadInputComponentsPass() { return realToken(CreateEliminateDeadInputComponentsPass); }
PassToken CreateEliminateDeadOutputComponentsPass() { return realToken(CreateEliminateDeadOutputComponentsPass); }
PassToken CreateInvocationInterlockPlacementPass() { return realToken(CreateInvocationInterlockPlacementPass); }
PassToken CreateLoopFissionPass(size_t threshold) { return realToken(CreateLoopFissionPass, threshold); }
PassToken CreateLoopFusionPass(size_t max_registers) { return realToken(CreateLoopFusionPass, max_registers); }
PassToken CreateModifyMaximalReconvergencePass(bool add) {
  return realToken(CreateModifyMaximalReconvergencePass, add);
}

PassToken CreateInterfaceVariableScalarReplacementPass() {
  return realToken(CreateInterfaceVariableScalarReplacementPass);
}

PassToken CreateAnalyzeLiveInputPass(Locations* locs, Locations* builtins) {
  return realToken(CreateAnalyzeLiveInputPass, locs, builtins);
}

PassToken CreateEliminateDeadOutputStoresPass(Locations* locs, Locations* builtins) {
  return realToken(CreateEliminateDeadOutputStoresPass, locs, builtins);
}

PassToken CreateStructPackingPass(const char* structToPack, const char* packingRule) {
  return realToken(CreateStructPackingPass, structToPack, packingRule);
}

PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  return realToken(CreateSwitchDescriptorSetPass, from, to);
}

PassToken CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding>& pairs) {
  return realToken<decltype(pairs)>(CreateConvertToSampledImagePass, pairs);
}

PassToken CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string>& map) {
  return realToken<decltype(map)>(CreateSetSpecConstantDefaultValuePass, map);
}

PassToken CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::vector<uint32_t>>& map) {
  return realToken<decltype(map)>(CreateSetSpecConstantDefaultValuePass, map);
}

}  // namespace spvtools

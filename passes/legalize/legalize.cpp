// Repair of the decorations that rust-gpu writes and that Vulkan's rules have since come to forbid or to ask for.
//
// rust-gpu ships the unoptimized module if the optimizer refuses it, and each of these faults has just one meaning.
// Variables lose the layouts that they must not have, which may take copies: see layouts.cpp. Arrays of descriptors
// lose their stride, and tessellation levels are marked as belonging to the patch.
//
//   OpDecorate %Textures ArrayStride 4                  =>     OpDecorate %levels BuiltIn TessLevelOuter
//   OpDecorate %levels BuiltIn TessLevelOuter                  OpDecorate %levels Patch

#include "edit/plain_twins.hpp"
#include "passes/legalize/layouts.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

bool holdsDescriptors(const Type& array) {
  return array.containsOpaque() || array.member()->hasDecoration(Decoration::Block) ||
         array.member()->hasDecoration(Decoration::BufferBlock);
}

/// No memory holds an array of descriptors, so its type can change for all its users.
bool removeDescriptorStride(Module& module, const Instruction& variable) {
  Type* type = variable.type()->pointee();
  if (!type->is(Op::TypeArray, Op::TypeRuntimeArray) || !type->hasDecoration(Decoration::ArrayStride)) return false;
  if (!variable.hasDecoration(Decoration::Binding) || !holdsDescriptors(*type)) return false;
  module.removeAnnotations(type, isLayoutDecoration);
  type->computeFacts(module);
  return true;
}

bool markTessellationLevel(Module& module, Instruction* variable) {
  const std::optional<std::uint32_t> builtIn = variable->decorationValue(Decoration::BuiltIn);
  if (!builtIn || variable->hasDecoration(Decoration::Patch)) return false;
  if (BuiltIn{*builtIn} != BuiltIn::TessLevelOuter && BuiltIn{*builtIn} != BuiltIn::TessLevelInner) return false;
  module.decorate(variable, Decoration::Patch);
  return true;
}

}  // namespace

bool legalizeForVulkan(Module& module, PassContext& /*context*/) {
  // Vulkan takes neither kernels nor libraries, whose signatures other modules count on.
  if (!module.isStructured() || module.hasCapability(Capability::Linkage)) return false;
  bool changed = false;
  for (Instruction* global : module.globals()) {
    if (!global->is(Op::Variable)) continue;
    changed |= removeDescriptorStride(module, *global);
    changed |= markTessellationLevel(module, global);
  }
  return legalize::removeForbiddenLayouts(module) || changed;
}

}  // namespace spvopt

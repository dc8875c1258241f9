#include "driver/entry_points/slice.hpp"

#include "analysis/entry_points.hpp"
#include "analysis/flow_check.hpp"
#include "binary/writer.hpp"
#include "edit/capabilities.hpp"
#include "edit/dead_debug_info.hpp"
#include "edit/debug_info.hpp"
#include "edit/pass_hooks.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

void setEntryPointName(Module& module, Instruction* entryPoint, const std::string& name) {
  std::vector<Operand> operands{entryPoint->operands()[0], entryPoint->operands()[1]};
  for (const Operand& word : encodeString(name)) operands.push_back(word);
  for (Instruction* variable : entryPoint->values(2)) operands.emplace_back(variable);
  module.rewrite(entryPoint, entryPoint->op(), operands);
}

/// Calls `visit` on the non-semantic instructions outside functions. clspv's reflection describes kernels with them.
template <class Visitor>
void forEachReflection(const Module& module, Visitor visit) {
  for (const Section section : {Section::Globals, Section::Trailing}) {
    for (Instruction* instruction : module.section(section)) {
      if (instruction->extSet() == ExtSet::OtherNonSemantic) visit(instruction);
    }
  }
}

/// Reflection repeats a kernel's name after its function, and the validator requires that the two agree.
void renameInReflection(Module& module, const InstructionMap<std::string>& newNames) {
  constexpr std::uint32_t kKernel = 2, kName = 3;
  forEachReflection(module, [&](Instruction* reflection) {
    const std::string* name =
        reflection->operandCount() > kName ? newNames.find(reflection->operand(kKernel)) : nullptr;
    if (!name || !reflection->operand(kName)->is(Op::String)) return;
    reflection->setOperand(kName,
                           module.add(Section::Sources, module.create(Op::String, nullptr, encodeString(*name))));
  });
}

void eraseModesAndReflection(Module& module) {
  InstructionSet entered(module);
  for (const Instruction* entryPoint : module.entryPoints()) entered.insert(entryPoint->operand(1));
  const auto isGone = [&](Instruction* value) {
    return value->isErased() ||
           (value->is(Op::Function) && !value->asFunction()->entryPoints().empty() && !entered.contains(value));
  };
  for (Instruction* mode : module.section(Section::ExecutionModes)) {
    if (isGone(mode->operand(0))) mode->erase();
  }
  forEachReflection(module, [&](Instruction* reflection) {
    for (Instruction* value : reflection->values()) {
      if (isGone(value)) reflection->erase();
    }
  });
}

/// The built-in applies to every entry point that has workgroups, though none refers to it.
void releaseWorkgroupSize(Module& module) {
  using enum ExecutionModel;
  for (const EntryPointId& entryPoint : entryPointIds(module)) {
    for (const ExecutionModel stage : {GLCompute, Kernel, TaskEXT, MeshEXT, TaskNV, MeshNV}) {
      if (entryPoint.stage == stage) return;
    }
  }
  for (Instruction* size : module.workgroupSizeConstants()) {
    module.removeAnnotations(size, [](const Annotation& annotation) {
      return !annotation.isName() && annotation.decoration() == Decoration::BuiltIn;
    });
  }
}

void removeLeftovers(Module& module, const PassOptions& options) {
  // Decoration groups list their targets, which may be about to go.
  if (!module.section(Section::Groups).empty()) prepareForPasses(module);
  eraseModesAndReflection(module);
  releaseWorkgroupSize(module);
  PassContext context{.options = options};
  context.options.preserveInterface = true;
  removeDeadGlobals(module, context);
  removeDeadDebugInfo(module);
  if (hasDebugInfo(module)) {
    removeDeadGlobals(module, context);
    for (const Function* function : module.functions()) {
      if (function->hasBody()) checkFlow(*function);
    }
    repairDebugInfo(module);
  }
}

}  // namespace

std::vector<uint32_t> sliceModule(Module& module, std::span<const KeptEntryPoint> kept, const PassOptions& options,
                                  Capabilities capabilities) {
  InstructionMap<std::string> newNames(module);
  size_t position = 0;
  auto next = kept.begin();
  for (Instruction* entryPoint : module.entryPoints()) {
    if (next == kept.end() || next->position != position) {
      entryPoint->erase();
    } else if (const std::string& name = (next++)->newName; name != idOfEntryPoint(*entryPoint).name) {
      setEntryPointName(module, entryPoint, name);
      newNames[entryPoint->operand(1)] = name;
    }
    ++position;
  }
  renameInReflection(module, newNames);
  if (kept.size() < position) {
    removeLeftovers(module, options);
    if (capabilities == Capabilities::Needed) removeUnneededCapabilities(module);
  }
  return writeModule(module);
}

}  // namespace spvopt

// Global dead-code elimination: mark and sweep over the functions, variables, types and constants of a module.
//
// Names and decorations are removed with their targets. As in spirv-opt, unused resources and inputs are removed too,
// unless the user preserves them. Outputs stay, because the next stage may read them.
//
//   OpEntryPoint Fragment %main "main" %used %unused     =>     OpEntryPoint Fragment %main "main" %used
//   %unused = OpVariable %p_vec4 Input

#include "analysis/aliasing.hpp"
#include "analysis/call_graph.hpp"
#include "analysis/implicit_uses.hpp"
#include "analysis/varyings.hpp"
#include "edit/interface.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Whether merely declaring `input` makes a fragment shader run once for each sample.
bool forcesSampleShading(const Module& module, const Instruction& input) {
  const std::optional<std::uint32_t> builtIn = input.decorationValue(Decoration::BuiltIn);
  if (builtIn && (BuiltIn{*builtIn} == BuiltIn::SampleId || BuiltIn{*builtIn} == BuiltIn::SamplePosition)) return true;
  return input.hasDecoration(Decoration::Sample) ||
         (input.type()->isPointer() && input.type()->pointee()->isAggregate() &&
          anyPartHasDecoration(module, input.type()->pointee(), Decoration::Sample));
}

class DeadGlobals {
 public:
  DeadGlobals(Module& module, const PassOptions& options) : module_(module), options_(options), live_(module) {}

  bool run() {
    markRoots();
    propagate();
    markWorkgroupInitializers();
    bool changed =
        removeFromInterfaces(module_, [&](const Instruction* variable) { return !live_.contains(variable); });
    for (Function* function : module_.functions()) {
      if (live_.contains(function)) continue;
      function->eraseWithBody();
      changed = true;
    }
    for (Instruction* global : module_.globals()) {
      if (live_.contains(global->is(Op::TypeForwardPointer) ? global->operand(0) : global)) continue;
      global->erase();
      changed = true;
    }
    return changed;
  }

 private:
  void markRoots() {
    for (const Instruction* entryPoint : module_.entryPoints()) {
      for (Instruction* value : entryPoint->values()) {
        if (!value->isVariable() || staysInInterface(*value)) mark(value);
      }
    }
    for (const Section section :
         {Section::Capabilities, Section::Extensions, Section::ExecutionModes, Section::Trailing}) {
      for (Instruction* instruction : module_.section(section)) mark(instruction);
    }
    for (Function* function : module_.functions()) {
      if (isExported(*function)) mark(function);
    }
    for (Instruction* global : module_.globals()) {
      if (isRoot(*global)) mark(global);
    }
  }

  void markWorkgroupInitializers() {
    if (!usesWorkgroupBlock_) return;
    for (Instruction* global : module_.globals()) {
      if (initializesWorkgroupBlocks(*global)) mark(global);
    }
    propagate();
  }

  bool staysInInterface(const Instruction& variable) const {
    switch (variable.type()->storageClass()) {
    case StorageClass::Input:
      return options_.preserveInterface || forcesSampleShading(module_, variable) || passesThrough(variable);
    case StorageClass::Private:
    case StorageClass::Workgroup:
    case StorageClass::UniformConstant:
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant: return options_.preserveInterface;
    default: return true;
    }
  }

  bool isRoot(const Instruction& global) const {
    if (isExported(global)) return true;
    if (global.isVariable()) {
      // Before SPIR-V 1.4 no entry point lists a ray payload.
      if (mayBeNamedByLocation(module_, global)) return true;
      return options_.preserveBindings && global.hasDecoration(Decoration::Binding);
    }
    if (isConstant(&global) || isSpecConstant(&global)) {
      return global.hasDecoration(Decoration::BuiltIn) ||
             (options_.preserveSpecConstants && global.hasDecoration(Decoration::SpecId));
    }
    return !global.isType() && !global.is(Op::Undef, Op::TypeForwardPointer);
  }

  void mark(Instruction* value) {
    if (value->isGlobal() && live_.insert(value)) pending_.push_back(value);
  }

  void markUses(const Instruction& user) {
    if (user.hasType()) mark(user.type());
    // Debug information needs its constants and types, but keeps no variable or function alive.
    for (Instruction* value : user.values()) {
      if (!user.isDebug() || !(value->isVariable() || value->is(Op::Function) || value->isErased())) mark(value);
    }
    for (const Annotation& annotation : user.annotations()) {
      if (annotation.op != Op::DecorateId && annotation.op != Op::MemberDecorateIdEXT) continue;
      for (Instruction* value : ValueRange(annotation.operands)) mark(value);
    }
  }

  void markBody(const Function& function) {
    for (const Instruction* parameter : function.parameters()) markUses(*parameter);
    LocationId last = LocationId::None;
    for (const Block* block : function.blocks()) {
      for (const Instruction* instruction : block->allInstructions()) {
        markUses(*instruction);
        if (std::exchange(last, instruction->location()) == instruction->location()) continue;
        const Location location = module_.location(last);
        if (location.debugLine) markUses(*location.debugLine);
        if (location.debugScope) markUses(*location.debugScope);
      }
    }
  }

  void propagate() {
    while (!pending_.empty()) {
      Instruction* global = pending_.back();
      pending_.pop_back();
      markUses(*global);
      usesWorkgroupBlock_ |= isWorkgroupBlock(*global);
      if (global->is(Op::Function)) markBody(*global->asFunction());
    }
  }

  Module& module_;
  const PassOptions& options_;
  InstructionSet live_;
  std::vector<Instruction*> pending_;
  bool usesWorkgroupBlock_ = false;
};

}  // namespace

bool removeDeadGlobals(Module& module, PassContext& context) { return DeadGlobals(module, context.options).run(); }

}  // namespace spvopt

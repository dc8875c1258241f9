// Stripping of what a shipped module does not need in order to run.
//
// --strip-debug takes names, source text, locations and debug information. --strip-nonsemantic takes all non-semantic
// instructions, debugPrintf among them, and the reflection decorations of HLSL compilers.
//
//   %file = OpString "a.frag"
//   OpName %sum "sum"                 =>    %sum = OpFAdd %float %a %b
//   OpLine %file 7 3
//   %sum = OpFAdd %float %a %b

#include "analysis/all_instructions.hpp"
#include "ir/side_table.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

bool isNonSemantic(const Instruction& instruction) {
  return instruction.extSet() == ExtSet::ShaderDebugInfo || instruction.extSet() == ExtSet::OtherNonSemantic;
}

bool usesErased(const Instruction& instruction) {
  for (const Instruction* value : instruction.values()) {
    if (value->isErased()) return true;
  }
  return false;
}

bool isReflection(const Annotation& annotation) {
  if (annotation.isName()) return false;
  const Decoration decoration = annotation.decoration();
  return decoration == Decoration::UserSemantic || decoration == Decoration::UserTypeGOOGLE ||
         decoration == Decoration::CounterBuffer;
}

/// Makes the edits of both passes, and records whether any of them changed the module.
class Stripper {
 public:
  explicit Stripper(Module& module) : module_(module) {}

  bool changed() const { return changed_; }

  void erase(Instruction* instruction) {
    instruction->erase();
    changed_ = true;
  }

  void removeAnnotations(Instruction* target, bool (*shouldGo)(const Annotation&)) {
    for (const Annotation& annotation : target->annotations()) {
      if (!shouldGo(annotation)) continue;
      changed_ = true;
      return module_.removeAnnotations(target, shouldGo);
    }
  }

  void removeLocation(Instruction* instruction) {
    changed_ |= instruction->location() != LocationId::None;
    instruction->setLocation(LocationId::None);
  }

  /// Drops the non-semantic parts of a location. An OpLine and an OpenCL.DebugInfo.100 scope stay.
  void removeNonSemanticLocation(Instruction* instruction) {
    Location location = module_.location(instruction->location());
    const bool scopeGoes = location.debugScope && isNonSemantic(*location.debugScope);
    if (!scopeGoes && !location.debugLine) return;
    location.debugLine = nullptr;
    if (scopeGoes) location.debugScope = nullptr;
    instruction->setLocation(module_.addLocation(location));
    changed_ = true;
  }

  void removeExtension(std::string_view name) {
    for (Instruction* extension : module_.section(Section::Extensions)) {
      if (extension->is(Op::Extension) && decodeString(extension->operands()) == name) erase(extension);
    }
  }

  /// Once these extensions are gone, a device no longer has to support them.
  void removeExtensionsOfGoneInstructions() {
    bool hasNonSemantic = false;
    bool hasStringDecoration = false;
    forEachInstruction(module_, [&](const Instruction* instruction) {
      hasNonSemantic |= isNonSemantic(*instruction);
      for (const Annotation& annotation : instruction->annotations()) {
        hasStringDecoration |= annotation.op == Op::DecorateString || annotation.op == Op::MemberDecorateString;
      }
    });
    if (!hasStringDecoration) removeExtension("SPV_GOOGLE_decorate_string");
    if (hasNonSemantic) return;
    removeExtension("SPV_KHR_non_semantic_info");
    removeExtension("SPV_KHR_relaxed_extended_instruction");
  }

 private:
  Module& module_;
  bool changed_ = false;
};

}  // namespace

bool stripDebug(Module& module, PassContext& /*context*/) {
  Stripper strip(module);
  InstructionSet usedStrings(module);
  forEachInstruction(module, [&](Instruction* instruction) {
    if (instruction->isDebug() || (isNonSemantic(*instruction) && usesErased(*instruction)) ||
        instruction->is(Op::Source, Op::SourceContinued, Op::SourceExtension, Op::ModuleProcessed)) {
      return strip.erase(instruction);
    }
    strip.removeAnnotations(instruction, [](const Annotation& annotation) { return annotation.isName(); });
    strip.removeLocation(instruction);
    for (const Instruction* value : instruction->values()) {
      if (value->is(Op::String)) usedStrings.insert(value);
    }
  });
  for (Instruction* string : module.section(Section::Sources)) {
    if (!usedStrings.contains(string)) strip.erase(string);
  }
  strip.removeExtensionsOfGoneInstructions();
  return strip.changed();
}

bool stripNonSemantic(Module& module, PassContext& /*context*/) {
  Stripper strip(module);
  forEachInstruction(module, [&](Instruction* instruction) {
    if (isNonSemantic(*instruction)) return strip.erase(instruction);
    strip.removeAnnotations(instruction, isReflection);
    strip.removeNonSemanticLocation(instruction);
  });
  strip.removeExtension("SPV_GOOGLE_hlsl_functionality1");
  strip.removeExtension("SPV_GOOGLE_user_type");
  strip.removeExtensionsOfGoneInstructions();
  return strip.changed();
}

}  // namespace spvopt

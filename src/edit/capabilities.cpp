#include "edit/capabilities.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/all_instructions.hpp"
#include "ir/constants.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

enum class FeatureKind : std::uint8_t {
  BuiltIn,
  Capability,
  Decoration,
  Dim,
  ExecutionMode,
  ExecutionModel,
  FloatWidth,
  ImageFormat,
  ImageOperands,
  IntWidth,
  Op,
  Scope,
  StorageClass,
};

/// An opcode, an enumerant or the width of a type.
using Feature = std::pair<FeatureKind, std::uint32_t>;

struct Need {
  Feature feature;
  Capability capability;
};

struct CapabilityExtension {
  Capability capability;
  /// The name is stored in place, so that the table needs no relocation at start-up.
  char name[64];
};

#include "edit/capability_table.inc"

void addOperandFeatures(const Instruction& instruction, std::set<Feature>& features) {
  const auto add = [&](FeatureKind kind, std::size_t position) {
    features.emplace(kind, instruction.literal(position));
  };
  switch (instruction.op()) {
  case Op::TypeInt: return add(FeatureKind::IntWidth, 0);
  case Op::TypeFloat: return add(FeatureKind::FloatWidth, 0);
  case Op::TypePointer:
  case Op::TypeUntypedPointerKHR: return add(FeatureKind::StorageClass, 0);
  case Op::TypeImage: add(FeatureKind::Dim, 1); return add(FeatureKind::ImageFormat, 6);
  default: break;
  }
  if (opClass(instruction.op()) != OpClass::Image) return;
  // The mask of image operands is the only literal that these instructions have.
  for (const Operand& operand : instruction.operands()) {
    for (std::uint32_t bit = 1; operand.isLiteral() && bit != 0; bit <<= 1) {
      if ((operand.word() & bit) != 0) features.emplace(FeatureKind::ImageOperands, bit);
    }
  }
}

/// A scope is an ordinary constant, so each operand of a barrier or an access that could be one counts.
void addScopes(const Instruction& instruction, std::set<Feature>& features) {
  const OpClass kind = opClass(instruction.op());
  const bool isAccess = instruction.is(Op::Load, Op::Store, Op::CopyMemory, Op::ImageRead, Op::ImageWrite);
  if (!isAccess && kind != OpClass::Barrier && kind != OpClass::Atomic) return;
  for (const Instruction* value : instruction.values(instruction.is(Op::Store) ? 2 : 0)) {
    if (const auto scope = constantIndex(value))
      features.emplace(FeatureKind::Scope, static_cast<std::uint32_t>(*scope));
  }
}

std::set<Feature> featuresOf(const Module& module) {
  std::set<Feature> features;
  for (const Instruction* entryPoint : module.entryPoints()) {
    features.emplace(FeatureKind::ExecutionModel, entryPoint->literal(0));
  }
  for (const Instruction* mode : module.section(Section::ExecutionModes)) {
    features.emplace(FeatureKind::ExecutionMode, mode->literal(1));
  }
  forEachInstruction(module, [&](const Instruction* instruction) {
    features.insert({FeatureKind::Op, Literal(instruction->op()).word});
    addOperandFeatures(*instruction, features);
    addScopes(*instruction, features);
    for (const Annotation& annotation : instruction->annotations()) {
      if (annotation.isName()) continue;
      features.insert({FeatureKind::Decoration, Literal(annotation.decoration()).word});
      if (annotation.decoration() != Decoration::BuiltIn) continue;
      features.insert({FeatureKind::BuiltIn, annotation.arguments()[0].word()});
    }
  });
  return features;
}

/// Built-ins such as PrimitiveId need the capability of any one of these stages, whichever stage uses them.
bool enablesStage(Capability capability) {
  using enum Capability;
  constexpr Capability kStages[] = {Geometry, Tessellation, MeshShadingEXT, MeshShadingNV, RayTracingKHR, RayTracingNV};
  return std::ranges::count(kStages, capability) != 0;
}

/// Returns the declared capabilities that enable `features`. That of a stage counts only if no other serves.
std::set<Capability> neededBy(const Module& module, const std::set<Feature>& features) {
  std::map<Feature, std::vector<Capability>> choices;
  for (const Need& need : kNeeds) {
    if (features.contains(need.feature) && module.hasCapability(need.capability))
      choices[need.feature].push_back(need.capability);
  }
  std::set<Capability> needed;
  for (const auto& [feature, choice] : choices) {
    for (const Capability capability : choice) {
      if (choice.size() == 1 || feature.first == FeatureKind::Capability || !enablesStage(capability))
        needed.insert(capability);
    }
  }
  for (const auto& [feature, choice] : choices) {
    if (std::ranges::none_of(choice, [&](Capability capability) { return needed.contains(capability); }))
      needed.insert(choice.front());
  }
  return needed;
}

void removeExtensionsOf(Module& module, const std::set<Capability>& removed) {
  for (Instruction* extension : module.section(Section::Extensions)) {
    if (!extension->is(Op::Extension)) continue;
    const std::string name = decodeString(extension->operands());
    bool wasNeeded = false;
    bool isNeeded = false;
    for (const CapabilityExtension& row : kExtensions) {
      if (name != row.name) continue;
      wasNeeded |= removed.contains(row.capability);
      isNeeded |= module.hasCapability(row.capability);
    }
    if (wasNeeded && !isNeeded) extension->erase();
  }
}

}  // namespace

void removeUnneededCapabilities(Module& module) {
  std::set<Feature> features = featuresOf(module);
  std::vector<Instruction*> candidates;
  const std::set<Capability> neededByCode = neededBy(module, features);
  for (Instruction* declaration : module.section(Section::Capabilities)) {
    if (!declaration->is(Op::Capability)) return;
    const Capability capability{declaration->literal(0)};
    if (std::ranges::count(kRemovable, capability) != 0 && !neededByCode.contains(capability)) {
      candidates.push_back(declaration);
    } else {
      features.emplace(FeatureKind::Capability, declaration->literal(0));
    }
  }

  // A capability that stays also keeps those that it implies.
  const std::set<Capability> needed = neededBy(module, features);
  std::set<Capability> removed;
  for (Instruction* declaration : candidates) {
    const Capability capability{declaration->literal(0)};
    if (needed.contains(capability)) continue;
    removed.insert(capability);
    declaration->erase();
  }
  removeExtensionsOf(module, removed);
  // DXC declares Shader only through a capability that implies it, such as Tessellation.
  if (!removed.empty() && module.isStructured() && !module.hasCapability(Capability::Shader)) {
    module.add(Section::Capabilities, module.create(Op::Capability, nullptr, {Literal(Capability::Shader)}));
  }
}

}  // namespace spvopt

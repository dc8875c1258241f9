// Assigns locations to the parts of inputs and outputs, by Vulkan's rules for interface matching.

#include "spv-run/error.hpp"
#include "spv-run/reflect/shader.hpp"

namespace spvrun {
namespace {

constexpr size_t kMaxValues = 1024;

/// A part of a variable. One without a location of its own takes the next after the part before it.
struct Part {
  Type* type;
  std::string name;
  std::vector<uint32_t> path;
  std::optional<uint32_t> location;
  uint32_t component = 0;
};

/// A block of built-ins declares clip and cull distances even if the module may not touch them.
bool isAccessible(const Module& module, BuiltIn builtIn) {
  if (builtIn == BuiltIn::ClipDistance) return module.hasCapability(Capability::ClipDistance);
  return builtIn != BuiltIn::CullDistance || module.hasCapability(Capability::CullDistance);
}

std::optional<Part> memberPart(const Shader& shader, const Part& whole, uint32_t i) {
  Part part{whole.type->member(i), whole.name, whole.path, std::nullopt, whole.component};
  part.path.push_back(i);
  if (!whole.type->isStruct()) {
    part.name += "[" + std::to_string(i) + "]";
    return part;
  }
  part.name += (part.name.empty() ? "" : ".") + memberName(whole.type, i);
  part.location = memberDecoration(whole.type, i, Decoration::Location);
  part.component = memberDecoration(whole.type, i, Decoration::Component).value_or(0);
  if (const auto builtIn = memberDecoration(whole.type, i, Decoration::BuiltIn)) {
    if (!isAccessible(shader.module(), BuiltIn{*builtIn})) return std::nullopt;
    part.location = builtInLocation(BuiltIn{*builtIn});
  }
  return part;
}

void flatten(const Shader& shader, Instruction* variable, std::vector<StageValue>& values) {
  const auto builtIn = variable->decorationValue(Decoration::BuiltIn);
  std::vector<Part> stack{
      {variable->type()->pointee(),
       variable->name(),
       {},
       builtIn ? builtInLocation(BuiltIn{*builtIn}) : variable->decorationValue(Decoration::Location),
       variable->decorationValue(Decoration::Component).value_or(0)}};
  for (uint32_t location = 0; !stack.empty();) {
    const Part part = std::move(stack.back());
    stack.pop_back();
    location = part.location.value_or(location);
    if (part.type->isScalar() || part.type->isVector()) {
      const ScalarType type = scalarTypeOf(part.type->scalarType());
      values.push_back({{part.name, type, location++, part.component, part.type->laneCount()}, variable, part.path});
      continue;
    }
    const uint32_t count = shader.lengthOf(part.type);
    if (values.size() + stack.size() + count > kMaxValues) throw RunError("the stage has too many inputs or outputs");
    for (uint32_t i = count; i-- > 0;) {
      if (auto member = memberPart(shader, part, i)) stack.push_back(std::move(*member));
    }
  }
}

}  // namespace

std::vector<StageValue> stageValues(const Shader& shader, StorageClass storage) {
  std::vector<StageValue> values;
  for (Instruction* variable : shader.declaration()->values(2)) {
    if (variable->type()->storageClass() == storage) flatten(shader, variable, values);
  }
  if (storage == StorageClass::Input) {
    std::erase_if(values, [](const StageValue& value) { return value.slot.location >= Slot::kBuiltIns; });
  }
  for (const StageValue& value : values) {
    if (value.slot.type.bits == 64) throw RunError("64-bit inputs and outputs of a stage are not supported");
  }
  return values;
}

}  // namespace spvrun

#include "spv-run/reflect/interface.hpp"

#include "spv-run/reflect/shader.hpp"

namespace spvrun {
namespace {

std::array<uint32_t, 3> workgroupSize(const Shader& shader) {
  const auto constants = [&](const Instruction* holder, size_t first) {
    std::array<uint32_t, 3> size{};
    for (size_t axis = 0; axis < size.size(); ++axis) size.at(axis) = shader.valueOf(holder->operand(first + axis));
    return size;
  };
  // The built-in overrides any execution mode.
  for (const Instruction* global : shader.module().globals()) {
    const bool isBuiltIn = global->decorationValue(Decoration::BuiltIn) == Literal(BuiltIn::WorkgroupSize).word;
    if (isBuiltIn && global->is(Op::ConstantComposite, Op::SpecConstantComposite)) return constants(global, 0);
  }
  for (const Instruction* mode : shader.module().section(Section::ExecutionModes)) {
    if (mode->operand(0) != shader.functions().front()) continue;
    if (ExecutionMode{mode->literal(1)} == ExecutionMode::LocalSizeId) return constants(mode, 2);
    if (ExecutionMode{mode->literal(1)} == ExecutionMode::LocalSize)
      return {mode->literal(2), mode->literal(3), mode->literal(4)};
  }
  return {1, 1, 1};
}

std::vector<Slot> slotsOf(const Shader& shader, StorageClass storage) {
  std::vector<Slot> slots;
  for (const StageValue& value : stageValues(shader, storage)) slots.push_back(value.slot);
  return slots;
}

void findFragmentTraits(const Shader& shader, Interface& interface) {
  forEachInstruction(shader, [&](const Instruction* instruction) {
    interface.decidesCoverage |= instruction->is(Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation);
  });
  for (const Instruction* variable : shader.variables()) {
    const auto number = variable->decorationValue(Decoration::BuiltIn);
    if (!number) continue;
    interface.decidesCoverage |= variable->type()->storageClass() == StorageClass::Output;
    interface.readsPointCoord |= BuiltIn{*number} == BuiltIn::PointCoord;
  }
}

}  // namespace

Interface reflect(Code module, const EntryPoint& entryPoint, const std::vector<SpecValue>& specs) {
  const Shader shader(module, entryPoint, specs);
  Interface interface { .entryPoint = entryPoint, .defaults = shader.defaults(), .specialized = shader.specialized() };
  for (const Instruction* extension : shader.module().section(Section::Extensions)) {
    interface.extensions.push_back(decodeString(extension->operands()));
  }
  reflectResources(shader, interface);
  if (entryPoint.stage == Stage::Compute) {
    interface.workgroupSize = workgroupSize(shader);
    return interface;
  }
  interface.inputs = slotsOf(shader, StorageClass::Input);
  interface.outputs = slotsOf(shader, StorageClass::Output);
  if (entryPoint.stage == Stage::Fragment) findFragmentTraits(shader, interface);
  return interface;
}

std::vector<SpecValue> otherSpecialization(const std::vector<SpecConstant>& defaults, unsigned step) {
  std::vector<SpecValue> values;
  for (const SpecConstant& spec : defaults) {
    const double value = toNumber(spec.type, spec.bits);
    uint64_t bits = value > step ? spec.bits - step : fromNumber(spec.type, value + step);
    if (spec.type.isFloat()) bits = fromNumber(spec.type, value * 0.5 + 0.25 * step);
    if (spec.isBool) bits = spec.bits ^ (values.size() % step == 0 ? 1 : 0);
    values.push_back({spec.id, formatScalar(spec.type, bits)});
  }
  return values;
}

}  // namespace spvrun

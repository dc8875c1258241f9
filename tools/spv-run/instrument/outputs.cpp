// Makes a stage's outputs observable. Vulkan leaves an unwritten output undefined, and has no way to read all of a
// vertex shader's outputs without a later stage that interpolates them.

#include <algorithm>

#include "binary/writer.hpp"
#include "spv-run/instrument/edits.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

Instruction* pointerTo(Builder& builder, const StageValue& output) {
  std::vector<Operand> indices;
  for (const uint32_t index : output.path) indices.emplace_back(u32Constant(builder.module(), index));
  return builder.accessChain(output.variable, indices);
}

/// The type of the same kind and lanes with 32-bit components.
Type* widened(Module& module, Type* type) {
  Type* scalar = type->scalarType();
  return vectorType(module, scalar->isFloat() ? floatType(module, 32) : intType(module, 32, scalar->isSigned()),
                    type->laneCount());
}

/// A module may be allowed to convert its 16-bit outputs, but to do nothing else with their types.
Instruction* convert(Builder& builder, Instruction* value, Type* type) {
  if (value->type() == type) return value;
  const Type* scalar = type->scalarType();
  return builder.emit(scalar->isFloat()    ? Op::FConvert
                      : scalar->isSigned() ? Op::SConvert
                                           : Op::UConvert,
                      type, {value});
}

void markUnwritten(const Shader& shader, const std::vector<StageValue>& outputs) {
  Instruction* start = shader.functions().front()->entry()->firstOperation();
  Builder builder(start);
  for (const StageValue& output : outputs) {
    if (output.variable->operandCount() > 1) continue;  // It has an initializer.
    Instruction* pointer = pointerTo(builder, output);
    Type* type = pointer->type()->pointee();
    // These bits keep the first sample in a sample mask.
    const double value = output.slot.location == builtInLocation(BuiltIn::SampleMask) ? -1 : kUnwritten;
    builder.store(pointer,
                  convert(builder, numberConstant(shader.module(), widened(shader.module(), type), value), type));
  }
}

void captureOutputs(const Shader& shader, const std::vector<StageValue>& outputs, const Capture& capture) {
  Module& module = shader.module();
  Instruction* buffer = addWordBuffer(shader, capture.binding);
  Function* procedure = addProcedure(module);
  Builder builder = Builder::atEnd(procedure->entry());
  const auto times = [&](Instruction* value, size_t factor) {
    return builder.binary(Op::IMul, value, u32Constant(module, factor));
  };
  Instruction* firstVertex = times(loadBuiltIn(shader, builder, BuiltIn::InstanceIndex), capture.verticesPerInstance);
  Instruction* vertex = builder.binary(Op::IAdd, firstVertex, loadBuiltIn(shader, builder, BuiltIn::VertexIndex));
  Instruction* record = times(vertex, capture.locations.size() * 4);

  for (const StageValue& output : outputs) {
    const auto place = std::lower_bound(capture.locations.begin(), capture.locations.end(), output.slot.location);
    const auto first = static_cast<uint32_t>(place - capture.locations.begin()) * 4 + output.slot.component;
    Instruction* value = builder.load(pointerTo(builder, output));
    value = convert(builder, value, widened(module, value->type()));
    for (uint32_t lane = 0; lane < output.slot.count; ++lane) {
      const bool isFiltered = capture.only && output.slot.location < Slot::kBuiltIns;
      if (isFiltered && !capture.only->contains({output.slot.location, output.slot.component + lane})) continue;
      Instruction* word = asWord(builder, output.slot.count > 1 ? builder.extract(value, lane) : value);
      builder.store(pointerToWord(builder, buffer, builder.binary(Op::IAdd, record, u32Constant(module, first + lane))),
                    word);
    }
  }
  builder.emit(Op::Return, nullptr, {});
  for (Instruction* exit : entryReturns(shader)) callBefore(exit, procedure);
}

}  // namespace

std::vector<uint32_t> observeOutputs(Code module, const Target& target, const Capture& capture) {
  const Shader shader(module, target.entryPoint, target.specs);
  const std::vector<StageValue> outputs = stageValues(shader, StorageClass::Output);
  markUnwritten(shader, outputs);
  if (shader.stage() == Stage::Vertex) captureOutputs(shader, outputs, capture);
  return writeModule(shader.module());
}

}  // namespace spvrun

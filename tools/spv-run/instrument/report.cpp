#include "spv-run/instrument/report.hpp"

namespace spvrun {
namespace {

/// The Vulkan memory model asks for a further capability for the device scope.
Instruction* widestScope(Module& module) {
  const Scope scope = module.memoryModel() == MemoryModel::Vulkan ? Scope::QueueFamily : Scope::Device;
  return u32Constant(module, Literal(scope).word);
}

}  // namespace

Report::Report(const Shader& shader, Binding buffer)
    : shader_(shader),
      buffer_(addWordBuffer(shader, buffer)),
      function_(addProcedure(shader.module())),
      builder_(Builder::atEnd(function_->entry())),
      scope_(widestScope(shader.module())),
      zero_(u32Constant(shader.module(), 0)) {}

Instruction* Report::pointerTo(uint32_t word) {
  return pointerToWord(builder_, buffer_, u32Constant(shader_.module(), word));
}

Instruction* Report::update(Op atomic, uint32_t word, Instruction* value) {
  return builder_.emit(atomic, value->type(), {pointerTo(word), scope_, zero_, value});
}

Instruction* Report::claim(uint32_t word, Instruction* value) {
  return builder_.emit(Op::AtomicCompareExchange, value->type(), {pointerTo(word), scope_, zero_, zero_, value, zero_});
}

void Report::addToTotal(uint32_t word, Instruction* counter) {
  Instruction* value = builder_.load(counter);
  Instruction* sum = builder_.binary(Op::IAdd, update(Op::AtomicIAdd, word, value), value);
  Instruction* carries = builder_.compare(Op::ULessThan, sum, value);
  update(Op::AtomicIAdd, word + 1, builder_.select(carries, u32Constant(shader_.module(), 1), zero_));
}

void Report::finish() {
  builder_.emit(Op::Return, nullptr, {});
  // Lavapipe crashes if the first access to a buffer follows a NonUniform sample from the same descriptor set, so an
  // addition of zero comes before everything else.
  Builder start(shader_.functions().front()->entry()->firstOperation());
  start.emit(Op::AtomicIAdd, zero_->type(), {pointerToWord(start, buffer_, zero_), scope_, zero_, zero_});
  for (Instruction* exit : entryReturns(shader_)) callBefore(exit, function_);
  forEachInstruction(shader_, [&](Instruction* instruction) {
    if (instruction->is(Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation))
      callBefore(instruction, function_);
  });
}

}  // namespace spvrun

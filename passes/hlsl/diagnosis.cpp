#include "passes/hlsl/diagnosis.hpp"

#include "ir/grammar.hpp"
#include "ir/side_table.hpp"
#include "passes/context.hpp"

namespace spvopt::hlsl {
namespace {

/// Names the global variable that is nearest among all that `operands` are computed from, or else the nearest local.
std::string nameSource(const Module& module, Operands operands) {
  constexpr std::size_t kMaxSearched = 256;
  InstructionSet seen(module);
  std::vector<const Instruction*> queue;
  const auto reach = [&](Operands more) {
    for (const Instruction* value : ValueRange(more)) {
      if (!value->is(Op::Function, Op::Label) && seen.insert(value)) queue.push_back(value);
    }
  };
  reach(operands);
  const Instruction* local = nullptr;
  for (std::size_t i = 0; i < queue.size() && i < kMaxSearched; ++i) {
    const Instruction* value = queue[i];
    if (value->isVariable() && value->isGlobal()) {
      // glslang names a buffer's type, and not the variable.
      const bool namesType =
          value->name().empty() && value->is(Op::Variable) && !value->type()->pointee()->name().empty();
      return describeValue(namesType ? *value->type()->pointee() : *value);
    }
    if (!local && value->is(Op::Variable, Op::FunctionParameter)) local = value;
    reach(value->operands(value->is(Op::Select) ? 1 : 0));
  }
  return local ? describeValue(*local) : "a value";
}

std::string describeProblem(const Module& module, Illegality kind, const Instruction& instruction) {
  const auto source = [&](std::size_t first) { return nameSource(module, instruction.operands(first)); };
  const auto operand = [&](std::size_t i) { return nameSource(module, instruction.operands().subspan(i, 1)); };
  if (instruction.is(Op::FunctionCall)) {
    return "the call of " + describeValue(*instruction.operand(0)) + " with " + source(1) +
           " must be inlined, and cannot be";
  }
  switch (kind) {
  case Illegality::VaryingOperand:
    if (opClass(instruction.op()) != OpClass::Image)
      return "the lane that " + operand(1) + " is read from is not constant";
    return "the offset into " + operand(0) + " is not constant";
  case Illegality::Interpolant:
    return "the interpolated value is computed from " + operand(kInterpolantPosition) + ", and is no copy of an input";
  case Illegality::Interlock: return "the critical section is not entered exactly once";
  case Illegality::MistypedPointer: return "a pointer into " + source(0) + " has the wrong type";
  default:
    return "the uses of " + source(instruction.is(Op::Select) ? 1 : 0) + " cannot be traced to one resource each";
  }
}

}  // namespace

std::string describeIllegalForm(const IllegalForm& form) {
  const Instruction& instruction = *form.instruction;
  if (form.kind == Illegality::NestedDescriptor) {
    return "cannot legalize " + describeValue(instruction) +
           ": it cannot be flattened, as it holds data, its size is unknown or the bindings after it are taken";
  }
  const Function& function = *instruction.block()->function();
  return describePlace(function, instruction) +
         ": cannot legalize: " + describeProblem(function.module(), form.kind, instruction);
}

}  // namespace spvopt::hlsl

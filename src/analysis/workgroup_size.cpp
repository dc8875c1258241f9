#include "analysis/workgroup_size.hpp"

#include "analysis/pointer_path.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// From three literals or three constants.
std::optional<WorkgroupSize> readSize(Operands operands) {
  constexpr std::uint64_t kMostInvocations = 1 << 20;
  if (operands.size() != 3) return std::nullopt;
  WorkgroupSize size;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Operand& operand = operands[axis];
    size.axes[axis] = operand.isLiteral() ? operand.word() : constantBits(operand.value()).value_or(0);
    invocations *= size.axes[axis];
    if (invocations == 0 || invocations > kMostInvocations) return std::nullopt;
  }
  return size;
}

}  // namespace

std::optional<WorkgroupSize> workgroupSizeOf(const Function& function) {
  const Module& module = function.module();
  std::optional<WorkgroupSize> size;
  for (const Instruction* mode : module.section(Section::ExecutionModes)) {
    const ExecutionMode kind{mode->literal(1)};
    if (mode->operand(0) != &function || (kind != ExecutionMode::LocalSize && kind != ExecutionMode::LocalSizeId)) {
      continue;
    }
    const std::optional<WorkgroupSize> declared = readSize(mode->operands(2));
    if (!declared || (size && size != declared)) return std::nullopt;
    size = declared;
  }
  bool isEntryPoint = false;
  for (const Instruction* entryPoint : module.entryPoints()) isEntryPoint |= entryPoint->operand(1) == &function;
  if (!isEntryPoint) return std::nullopt;
  // A constant with this decoration overrides the execution modes.
  for (const Instruction* global : module.globals()) {
    if (!global->isDecorated() || global->is(Op::Variable)) continue;
    if (global->decorationValue(Decoration::BuiltIn) != Literal(BuiltIn::WorkgroupSize).word) continue;
    return global->is(Op::ConstantComposite) ? readSize(global->operands()) : std::nullopt;
  }
  return size;
}

std::optional<BuiltIn> builtInOf(Instruction* pointer) {
  const std::optional<std::uint32_t> builtIn = rootOf(pointer)->decorationValue(Decoration::BuiltIn);
  return builtIn ? std::optional(BuiltIn{*builtIn}) : std::nullopt;
}

}  // namespace spvopt

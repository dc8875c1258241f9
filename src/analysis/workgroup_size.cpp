#include "analysis/workgroup_size.hpp"

#include "analysis/pointer_path.hpp"
#include "ir/constants.hpp"

namespace spvopt {
namespace {

/// Reads a size from three literals or three constants.
std::optional<WorkgroupSize> readSize(Operands operands) {
  constexpr std::uint64_t kMaxInvocations = 1 << 20;
  if (operands.size() != 3) return std::nullopt;
  WorkgroupSize size;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Operand& operand = operands[axis];
    size.axes[axis] = operand.isLiteral() ? operand.word() : constantBits(operand.value()).value_or(0);
    if (!operand.isLiteral() && operand.value()->is(Op::SpecConstant) && operand.value()->type()->width() == 32) {
      size.specConstants[axis] = operand.value();
      size.axes[axis] = operand.value()->literal(0);
    }
    invocations *= size.axes[axis];
    if (invocations == 0 || invocations > kMaxInvocations) return std::nullopt;
  }
  return size;
}

/// Sets `common` to the first size that it is given. Returns false if `size` is unknown or differs from that one.
bool agree(std::optional<WorkgroupSize>& common, const std::optional<WorkgroupSize>& size) {
  if (!common) common = size;
  return size && size == common;
}

/// GLSL declares a constant of its own for `local_size_x_id`, so only the id shows that two are the same.
bool dependsOnSpecId(const Instruction& constant, std::uint32_t id, int& stepsLeft) {
  if (!isSpecConstant(&constant) || --stepsLeft < 0) return false;
  for (const Instruction* operand : constant.values()) {
    if (dependsOnSpecId(*operand, id, stepsLeft)) return true;
  }
  return constant.decorationValue(Decoration::SpecId) == id;
}

}  // namespace

std::optional<WorkgroupSize> workgroupSizeOf(const Function& function) {
  const std::optional<WorkgroupSize> size = defaultWorkgroupSizeOf(function);
  return size && size->specConstants == WorkgroupSize().specConstants ? size : std::nullopt;
}

std::optional<WorkgroupSize> defaultWorkgroupSizeOf(const Function& function) {
  if (function.entryPoints().empty()) return std::nullopt;
  std::optional<WorkgroupSize> declared;
  for (const Instruction* mode : function.executionModes()) {
    const ExecutionMode kind{mode->literal(1)};
    if (kind != ExecutionMode::LocalSize && kind != ExecutionMode::LocalSizeId) continue;
    if (!agree(declared, readSize(mode->operands(2)))) return std::nullopt;
  }
  std::optional<WorkgroupSize> overriding;
  for (const Instruction* constant : function.module().workgroupSizeConstants()) {
    if (!constant->is(Op::ConstantComposite, Op::SpecConstantComposite) ||
        !agree(overriding, readSize(constant->operands())))
      return std::nullopt;
  }
  return overriding ? overriding : declared;
}

bool dependsOnWorkgroupSize(const Instruction& constant, const Function& function) {
  constexpr int kMaxSteps = 32;
  const WorkgroupSize size = defaultWorkgroupSizeOf(function).value_or(WorkgroupSize());
  for (const Instruction* axis : size.specConstants) {
    const std::optional<std::uint32_t> id = axis ? axis->decorationValue(Decoration::SpecId) : std::nullopt;
    if (int stepsLeft = kMaxSteps; id && dependsOnSpecId(constant, *id, stepsLeft)) return true;
  }
  return false;
}

std::optional<BuiltIn> builtInOf(Instruction* pointer) {
  const std::optional<std::uint32_t> builtIn = rootOf(pointer)->decorationValue(Decoration::BuiltIn);
  return builtIn ? std::optional(BuiltIn{*builtIn}) : std::nullopt;
}

}  // namespace spvopt

#include "analysis/fast_math.hpp"

#include <algorithm>
#include <initializer_list>

#include "ir/constants.hpp"

namespace spvopt {
namespace {

std::size_t positionOfWidth(std::uint32_t width) { return width <= 16 ? 0 : width <= 32 ? 1 : 2; }

FastMathFlags flagsOfMask(std::uint64_t mask) {
  const bool impliesAll = (mask & Literal(FPFastMathMode::Fast).word) != 0;
  return impliesAll ? FastMathFlags::All : FastMathFlags{static_cast<std::uint32_t>(mask)};
}

}  // namespace

FastMath::FastMath(const Function& function) : isEnabled_(!function.module().hasInvariantOutputs()) {
  // OpenCL allows only what is declared.
  if (function.module().isStructured()) widths_.fill({.defaults = FastMathFlags::All});
  if (function.entryPoints().empty()) {
    assumeAnyCaller(function.module());
  } else {
    readExecutionModes(function);
  }
}

void FastMath::readExecutionModes(const Function& entryPoint) {
  bool hasDefaults = false;
  for (const Instruction* mode : entryPoint.executionModes()) {
    switch (ExecutionMode{mode->literal(1)}) {
    case ExecutionMode::DenormPreserve:
    case ExecutionMode::DenormFlushToZero:
    case ExecutionMode::SignedZeroInfNanPreserve:
    case ExecutionMode::RoundingModeRTE:
    case ExecutionMode::RoundingModeRTZ: widths_[positionOfWidth(mode->literal(2))].isControlled = true; break;
    case ExecutionMode::FPFastMathDefault:
      // A default for one type leaves the types that have none without any flags.
      if (!hasDefaults) {
        for (Width& width : widths_) width.defaults = FastMathFlags::None;
      }
      hasDefaults = true;
      if (const Type* type = mode->typeOperand(2); type->holdsStandardNumbers()) {
        widths_[positionOfWidth(type->width())].defaults = flagsOfMask(constantBits(mode->operand(3)).value_or(0));
      }
      break;
    default: break;
    }
  }
}

// The capabilities bound what any caller can ask for. Once the function is inlined, its entry point decides.
void FastMath::assumeAnyCaller(const Module& module) {
  const std::initializer_list<Capability> controls{
      Capability::DenormPreserve,  Capability::DenormFlushToZero, Capability::SignedZeroInfNanPreserve,
      Capability::RoundingModeRTE, Capability::RoundingModeRTZ,   Capability::FloatControls2,
      Capability::Linkage};
  if (std::ranges::any_of(controls, [&](Capability control) { return module.hasCapability(control); })) {
    isEnabled_ = false;
  }
}

bool FastMath::allows(const Instruction& operation, FastMathFlags wanted) const {
  const std::optional<FastMathFlags> flags = flagsOf(operation);
  return flags && (*flags | wanted) == *flags;
}

std::optional<FastMathFlags> FastMath::flagsOf(const Instruction& operation) const {
  Type* type = operation.type()->isMatrix() ? operation.type()->member() : operation.type();
  if (!isEnabled_ || !type->holdsStandardNumbers() || !type->scalarType()->isFloat()) return std::nullopt;
  const Width& width = widths_[positionOfWidth(type->scalarType()->width())];
  if (width.isControlled || operation.hasDecoration(Decoration::NoContraction)) return std::nullopt;
  const std::optional<std::uint32_t> mask = operation.decorationValue(Decoration::FPFastMathMode);
  return mask ? flagsOfMask(*mask) : width.defaults;
}

}  // namespace spvopt

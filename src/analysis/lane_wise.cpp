#include "analysis/lane_wise.hpp"

namespace spvopt {
namespace {

template <class Code>
bool isBetween(Code code, Code first, Code last) {
  return first <= code && code <= last;
}

bool isLaneWise(Glsl glsl) {
  return isBetween(glsl, Glsl::Round, Glsl::InverseSqrt) || isBetween(glsl, Glsl::FMin, Glsl::FMix) ||
         isBetween(glsl, Glsl::Step, Glsl::Fma) || isBetween(glsl, Glsl::NMin, Glsl::NClamp);
}

}  // namespace

bool isLaneWise(const Instruction& instruction) {
  const Op op = instruction.op();
  return isBetween(op, Op::ConvertFToU, Op::QuantizeToF16) || isBetween(op, Op::SNegate, Op::FMul) ||
         instruction.is(Op::FDiv, Op::FRem, Op::FMod, Op::IsNan, Op::IsInf) ||
         isBetween(op, Op::LogicalEqual, Op::FUnordGreaterThanEqual) || isBetween(op, Op::ShiftRightLogical, Op::Not) ||
         isLaneWise(instruction.glslOp());
}

std::optional<ExtractedLane> extractedLane(const Instruction& value) {
  if (!value.is(Op::CompositeExtract) || value.operandCount() < 2) return std::nullopt;
  const std::uint32_t last = value.operandCount() - 1;
  Type* type = value.operand(0)->type();
  for (std::uint32_t i = 1; i < last; ++i) type = type->member(value.literal(i));
  if (!type->isVector()) return std::nullopt;
  return ExtractedLane{value.operands().first(last), type, value.literal(last)};
}

}  // namespace spvopt

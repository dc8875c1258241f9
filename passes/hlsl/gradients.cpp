#include "passes/hlsl/gradients.hpp"

#include "edit/builder.hpp"
#include "ir/types.hpp"

namespace spvopt::hlsl {
namespace {

struct SampleForm {
  Op implicit;
  Op withGradients;
  std::uint32_t maskPosition;
  bool isProjective;
};

constexpr SampleForm kSampleForms[] = {
    {Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod, 2, false},
    {Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, 3, false},
    {Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod, 2, true},
    {Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod, 3, true},
    {Op::ImageSparseSampleImplicitLod, Op::ImageSparseSampleExplicitLod, 2, false},
    {Op::ImageSparseSampleDrefImplicitLod, Op::ImageSparseSampleDrefExplicitLod, 3, false},
};

const SampleForm* formOf(const Instruction& instruction) {
  for (const SampleForm& form : kSampleForms) {
    if (instruction.is(form.implicit)) return &form;
  }
  return nullptr;
}

/// The lanes of a coordinate that have gradients. The layer of an array has none.
std::uint32_t dimensionsOf(const Type& sampledImage) {
  switch (Dim{sampledImage.typeOperand(0)->literal(1)}) {
  case Dim::Dim1D: return 1;
  case Dim::Dim3D:
  case Dim::Cube: return 3;
  default: return 2;
  }
}

/// Derivatives take only 32-bit floats.
Instruction* widen(Builder& builder, Instruction* value) {
  Module& module = builder.module();
  Type* wide = vectorType(module, floatType(module, 32), value->type()->laneCount());
  return value->type() == wide ? value : builder.emit(Op::FConvert, wide, {value});
}

Instruction* firstLanes(Builder& builder, Instruction* value, std::uint32_t count) {
  if (value->type()->laneCount() == count) return value;
  if (count == 1) return builder.extract(value, 0);
  std::vector<Operand> operands{value, value};
  for (std::uint32_t lane = 0; lane < count; ++lane) operands.emplace_back(Literal(lane));
  return builder.emit(Op::VectorShuffle, vectorType(builder.module(), value->type()->scalarType(), count), operands);
}

Instruction* splat(Builder& builder, Instruction* scalar, Type* type) {
  if (!type->isVector()) return scalar;
  return builder.emit(Op::CompositeConstruct, type, std::vector<Operand>(type->laneCount(), scalar));
}

Instruction* glslImport(Module& module) {
  for (Instruction* import : module.section(Section::Imports)) {
    if (import->extSet() == ExtSet::Glsl) return import;
  }
  return module.add(Section::Imports, module.create(Op::ExtInstImport, nullptr, encodeString("GLSL.std.450")));
}

}  // namespace

bool hasImplicitLod(const Instruction& instruction) { return formOf(instruction) != nullptr; }

void makeGradientsExplicit(Instruction* sample) {
  const SampleForm& form = *formOf(*sample);
  Builder builder(sample);
  Module& module = builder.module();
  const std::uint32_t dimensions = dimensionsOf(*sample->operand(0)->type());
  Instruction* coordinate = widen(builder, sample->operand(1));
  Instruction* position = firstLanes(builder, coordinate, dimensions);
  Type* type = position->type();
  if (form.isProjective)
    position = builder.binary(Op::FDiv, position, splat(builder, builder.extract(coordinate, dimensions), type));

  // The level of detail is the base-2 logarithm of the gradients' length, so a bias is a factor on them.
  const std::uint32_t mask = sample->optionalMask(form.maskPosition);
  Instruction* scale = nullptr;
  if (hasBit(mask, ImageOperands::Bias)) {
    Instruction* bias = widen(builder, sample->operand(form.maskPosition + 1));
    scale =
        splat(builder, builder.emit(Op::ExtInst, bias->type(), {glslImport(module), Literal(Glsl::Exp2), bias}), type);
  }

  const Operands leading = sample->operands().first(form.maskPosition);
  std::vector<Operand> operands(leading.begin(), leading.end());
  operands.emplace_back(Literal((mask & ~Literal(ImageOperands::Bias).word) | Literal(ImageOperands::Grad).word));
  for (const Op derive : {Op::DPdx, Op::DPdy}) {
    Instruction* gradient = builder.emit(derive, type, {position});
    operands.emplace_back(scale ? builder.binary(Op::FMul, gradient, scale) : gradient);
  }
  for (std::uint32_t i = form.maskPosition + (scale ? 2 : 1); i < sample->operandCount(); ++i)
    operands.push_back(sample->operands()[i]);
  module.rewrite(sample, form.withGradients, operands);
}

}  // namespace spvopt::hlsl

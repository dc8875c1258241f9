#include <cmath>

#include "binary/writer.hpp"
#include "edit/logical_copy.hpp"
#include "ir/grammar.hpp"
#include "spv-run/instrument/edits.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

/// An instruction has room for about 65,000 operands.
constexpr uint32_t kMaxScalars = 1 << 15;

class Definer {
 public:
  Definer(Module& module, double value) : module_(module), value_(value) {}

  void define(Instruction* instruction) {
    if (instruction->is(Op::Undef)) {
      if (Instruction* constant = constantOf(instruction->type())) instruction->replaceWith(constant);
    }
    if (!instruction->is(Op::Variable) || instruction->operandCount() > 1) return;
    const StorageClass storage = instruction->type()->storageClass();
    if (storage != StorageClass::Function && storage != StorageClass::Private) return;
    if (Instruction* constant = constantOf(instruction->type()->pointee()))
      module_.appendOperands(instruction, {constant});
  }

 private:
  /// A negative integer would make an endless trip count.
  uint64_t bitsOf(const Type& scalar) const {
    return fromNumber(scalarTypeOf(&scalar), scalar.isFloat() ? value_ : std::fabs(value_));
  }

  /// Null for a type that has no constants.
  Instruction* constantOf(Type* type) {
    const auto [entry, isNew] = constants_.try_emplace(type);
    if (!isNew) return entry->second;
    if (type->isPlainData() && type->scalarCount() <= kMaxScalars) {
      entry->second = filledConstant(module_, type, [&](const Type& scalar) { return bitsOf(scalar); });
    } else if (type->isArray() && type->member()->isPlainData()) {
      entry->second = nullConstant(module_, type);
    }
    return entry->second;
  }

  Module& module_;
  double value_;
  std::unordered_map<const Type*, Instruction*> constants_;
};

bool takesDerivatives(const Instruction* instruction) {
  return opClass(instruction->op()) == OpClass::Derivative ||
         instruction->is(Op::ImageSampleImplicitLod, Op::ImageSampleDrefImplicitLod, Op::ImageSampleProjImplicitLod,
                         Op::ImageSampleProjDrefImplicitLod, Op::ImageQueryLod);
}

/// Whether all four invocations of the quad are here.
Instruction* isQuadComplete(const Shader& shader, Builder& builder) {
  Module& module = shader.module();
  Instruction* scope = subgroupScope(module, Capability::GroupNonUniformBallot);
  const auto with = [&](Op op, Instruction* left, uint32_t right) {
    return builder.binary(op, left, u32Constant(module, right));
  };
  Instruction* lane = loadBuiltIn(shader, builder, BuiltIn::SubgroupLocalInvocationId);
  Instruction* ballot =
      builder.emit(Op::GroupNonUniformBallot, vectorType(module, lane->type(), 4), {scope, boolConstant(module, true)});
  Instruction* word =
      builder.emit(Op::VectorExtractDynamic, lane->type(), {ballot, with(Op::ShiftRightLogical, lane, 5)});
  Instruction* quad = builder.binary(Op::ShiftRightLogical, word, with(Op::BitwiseAnd, lane, 28));
  return builder.compare(Op::IEqual, with(Op::BitwiseAnd, quad, 15), u32Constant(module, 15));
}

/// A derivative is undefined where control flow has split the quad.
void defineDerivative(const Shader& shader, Instruction* derivative, double value) {
  Builder builder(derivative);
  Instruction* isComplete = isQuadComplete(shader, builder);
  Instruction* copy = builder.emit(derivative->op(), derivative->type(), derivative->operands());
  derivative->replaceWith(builder.select(isComplete, copy, numberConstant(shader.module(), copy->type(), value)));
}

}  // namespace

std::vector<uint32_t> defineUndefined(Code module, const Target& target, double value) {
  const Shader shader(module, target.entryPoint, target.specs);
  Definer definer(shader.module(), value);
  for (Instruction* global : shader.module().globals()) definer.define(global);
  forEachInstruction(shader, [&](Instruction* instruction) {
    if (shader.stage() == Stage::Fragment && takesDerivatives(instruction)) {
      defineDerivative(shader, instruction, value);
    } else {
      definer.define(instruction);
    }
  });
  return writeModule(shader.module());
}

}  // namespace spvrun

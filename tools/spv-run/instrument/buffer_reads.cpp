// Measures how far each buffer is read. Beside each pointer into a block, the module computes its offset in bytes.

#include <algorithm>

#include "analysis/pointer_path.hpp"
#include "ir/grammar.hpp"
#include "spv-run/instrument/gauges.hpp"

namespace spvrun {
namespace {

/// Offsets saturate at the size of the largest buffer, so that a wild index does not wrap around to a small offset.
constexpr uint32_t kMaxOffset = INT32_MAX;

/// A part of a block, and where it lies.
struct Place {
  Binding binding;
  Type* type = nullptr;
  bool isInBlock = false;  ///< False while the type is still an array of descriptors.
  uint32_t constantOffset = 0;
  Instruction* dynamicOffset = nullptr;  ///< It is added to the constant one. Null stands for zero.
  // The nearest struct member says how a matrix within it is laid out.
  uint32_t matrixStride = 0;
  bool isRowMajor = false;
  bool isColumn = false;

  void enterMember(uint32_t member) {
    constantOffset += memberDecoration(type, member, Decoration::Offset).value_or(0);
    matrixStride = memberDecoration(type, member, Decoration::MatrixStride).value_or(0);
    isRowMajor = type->findMemberDecoration(member, Decoration::RowMajor) != nullptr;
    isInBlock = true;
    type = type->member(member);
  }

  /// Steps to the first element of an array, matrix or vector, and returns the stride of the elements.
  uint32_t enterElement() {
    uint32_t stride = type->decorationValue(Decoration::ArrayStride).value_or(0);
    if (type->isMatrix()) stride = isRowMajor ? scalarSize(type->member()->member()) : matrixStride;
    if (type->isVector()) stride = isColumn && isRowMajor ? matrixStride : scalarSize(type->member());
    isColumn = type->isMatrix();
    type = type->member();
    return isInBlock ? stride : 0;
  }

  void advance(uint64_t elements, uint32_t stride) {
    constantOffset = std::min<uint64_t>(constantOffset + std::min<uint64_t>(elements, kMaxOffset) * stride, kMaxOffset);
  }

  static uint32_t scalarSize(const Type* scalar) {
    return scalar->isAnyPointer() ? kAddress.size() : scalarTypeOf(scalar).size();
  }
};

/// Members need not be declared in the order of their offsets.
uint32_t lastMember(const Type* type) {
  uint32_t last = 0;
  for (uint32_t member = 1; member < type->memberCount(); ++member) {
    if (memberDecoration(type, member, Decoration::Offset) > memberDecoration(type, last, Decoration::Offset))
      last = member;
  }
  return last;
}

class ReadGauger {
 public:
  explicit ReadGauger(const Shader& shader) : shader_(shader), module_(shader.module()), gauges_(shader) {}

  Gauges run() && {
    for (const Instruction* variable : shader_.variables()) {
      const auto binding = bindingOf(variable);
      if (binding && variable->type()->storageClass() != StorageClass::UniformConstant)
        places_[variable] = {*binding, variable->type()->pointee()};
    }
    forEachInstructionWithPhisLast(shader_, [&](Instruction* instruction) {
      for (size_t i = 0; i < instruction->operandCount(); ++i) {
        if (instruction->operands()[i].isLiteral()) continue;
        if (const auto found = places_.find(instruction->operand(i)); found != places_.end())
          visitUse(instruction, i, found->second);
      }
    });
    return std::move(gauges_);
  }

 private:
  void visitUse(Instruction* user, size_t position, const Place& place) {
    const bool isWrite = user->is(Op::Store, Op::AtomicStore, Op::CopyMemory) && position == 0;
    if (isWrite || user->is(Op::ArrayLength)) return;
    if (derivesPointer(*user)) {
      places_[user] = follow(user, place);
    } else if (user->is(Op::Load, Op::CopyMemory) || opClass(user->op()) == OpClass::Atomic) {
      recordRead(user, place);
    } else {
      gauges_.noteEscape(place.binding);
    }
  }

  Place follow(Instruction* chain, Place place) {
    Builder builder(chain);
    for (Instruction* index : chain->values(1)) {
      if (place.type->isStruct()) {
        place.enterMember(constantIndex(index).value_or(0));
      } else if (const uint32_t stride = place.enterElement(); isConstant(index)) {
        place.advance(constantIndex(index).value_or(kMaxOffset), stride);
      } else if (stride > 0) {
        Instruction* elements = atMost(builder, indexAsWord(builder, index), kMaxOffset / stride);
        Instruction* bytes = builder.binary(Op::IMul, elements, u32Constant(module_, stride));
        place.dynamicOffset = place.dynamicOffset == nullptr
                                  ? bytes
                                  : atMost(builder, builder.binary(Op::IAdd, place.dynamicOffset, bytes), kMaxOffset);
      }
    }
    return place;
  }

  Instruction* atMost(Builder& builder, Instruction* value, uint32_t limit) {
    Instruction* bound = u32Constant(module_, limit);
    return builder.select(builder.compare(Op::ULessThan, value, bound), value, bound);
  }

  /// Returns the constant part of the offset at which the last scalar of the place ends.
  uint32_t endOf(Place place) const {
    while (!place.type->isScalar() && !place.type->isAnyPointer()) {
      if (!place.type->isStruct()) {
        const uint32_t last = std::max(shader_.lengthOf(place.type), 1U) - 1;
        place.advance(last, place.enterElement());
      } else if (place.type->memberCount() > 0) {
        place.enterMember(lastMember(place.type));
      } else {
        return place.constantOffset;
      }
    }
    place.advance(1, Place::scalarSize(place.type));
    return place.constantOffset;
  }

  void recordRead(Instruction* read, const Place& place) {
    Builder builder(read);
    Instruction* end = u32Constant(module_, endOf(place));
    if (place.dynamicOffset != nullptr) end = builder.binary(Op::IAdd, place.dynamicOffset, end);
    gauges_.raise(builder, place.binding, end);
  }

  const Shader& shader_;
  Module& module_;
  Gauges gauges_;
  std::unordered_map<const Instruction*, Place> places_;
};

}  // namespace

Gauges gaugeBufferReads(const Shader& shader) { return ReadGauger(shader).run(); }

}  // namespace spvrun

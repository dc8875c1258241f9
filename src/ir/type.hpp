#pragma once

#include "ir/annotation_index.hpp"
#include "ir/instruction.hpp"

namespace spvopt {

/// A type declaration. Types are compared by address: SPIR-V keeps equal-looking aggregates and pointers distinct.
/// A question that does not fit the kind of type throws MalformedModule.
class Type : public Instruction {
 public:
  bool isVoid() const { return is(Op::TypeVoid); }
  bool isBool() const { return is(Op::TypeBool); }
  bool isInt() const { return is(Op::TypeInt); }
  /// An IEEE 754 type. Floats with an encoding, such as bfloat16, are only isScalar().
  bool isFloat() const { return is(Op::TypeFloat) && operandCount() == 1; }
  bool isScalar() const { return is(Op::TypeBool, Op::TypeInt, Op::TypeFloat); }
  bool isVector() const { return is(Op::TypeVector); }
  bool isMatrix() const { return is(Op::TypeMatrix); }
  bool isArray() const { return is(Op::TypeArray); }
  bool isRuntimeArray() const { return is(Op::TypeRuntimeArray); }
  bool isStruct() const { return is(Op::TypeStruct); }
  bool isAggregate() const { return isArray() || isStruct(); }
  bool isPointer() const { return is(Op::TypePointer); }
  bool isAnyPointer() const { return is(Op::TypePointer, Op::TypeUntypedPointerKHR); }

  /// Of an integer or float type, in bits.
  std::uint32_t width() const {
    if (!is(Op::TypeInt, Op::TypeFloat)) fail("is used as a number type");
    return literal(0);
  }
  bool isSigned() const { return isInt() && literal(1) != 0; }
  /// The component type of a vector, or else the type itself.
  Type* scalarType() { return isVector() ? typeOperand(0) : this; }
  /// The components of a vector, or else 1.
  std::uint32_t laneCount() const { return isVector() ? literal(1) : 1; }

  StorageClass storageClass() const {
    if (!isAnyPointer()) fail("is used as a pointer type");
    return StorageClass{literal(0)};
  }
  Type* pointee() const {
    if (!isPointer()) fail("is used as a pointer type");
    return typeOperand(1);
  }

  /// The members, elements, columns or components of a composite. 0 where that is not a known number: for scalars,
  /// run-time arrays, arrays sized by specialization and cooperative matrices.
  std::uint32_t memberCount() const { return memberCount_; }
  /// The type of member `i` of any composite. The index only matters, and is only checked, for a struct.
  Type* member(std::uint32_t i = 0) const;
  /// The scalars, pointers and handles in a value. Unknown lengths count as 1; saturates at 2^32 - 1.
  std::uint32_t scalarCount() const { return scalarCount_; }

  // These take time in the logarithm of the members.
  const Annotation* findMemberDecoration(std::uint32_t member, Decoration decoration) const {
    return isDecorated() ? annotationIndex().find(decoration, member) : nullptr;
  }
  std::uint32_t countMembersWith(Decoration decoration) const {
    return isDecorated() ? annotationIndex().countMembers(decoration, memberCount_) : 0;
  }
  /// Its OpMemberName, or nothing.
  std::string memberName(std::uint32_t member) const;

  // Each of these holds for a type if it holds for any part of it. Pointers are not followed.
  /// An image, a sampler or another handle.
  bool containsOpaque() const { return hasFact(kOpaque); }
  /// A pointer without a bit pattern, in the logical addressing model.
  bool containsLogicalPointer() const { return hasFact(kLogicalPointer); }
  /// 8- or 16-bit numbers that the module may load, store and convert, but not compute with or make constants of.
  bool containsStorageOnly() const { return hasFact(kStorageOnly); }
  /// An Offset, ArrayStride, MatrixStride or Block decoration.
  bool hasExplicitLayout() const { return hasFact(kExplicitLayout); }
  /// A member that is Volatile or Coherent.
  bool hasVolatileMember() const { return hasFact(kVolatileMember); }
  /// A part whose length is not a known number.
  bool hasUnknownSize() const { return hasFact(kUnknownSize); }

  /// A scalar, vector or matrix of booleans, of integers of 8 to 64 bits, or of IEEE 754 floats.
  bool holdsStandardNumbers() const { return holdsStandardNumbers_; }
  /// Numbers and booleans, in composites of known size, that any storage class can hold. Pointers do not count.
  bool isPlainData() const { return !hasFact(kNotNumber | kUnknownSize | kStorageOnly) && !is(Op::Nop); }
  /// Whether a phi may choose between values of this type, whatever they are.
  bool allowsPhi() const { return !hasFact(kOpaque | kLogicalPointer | kStorageOnly) && !is(Op::TypeVoid, Op::Nop); }

  /// Derives the answers above from the operands and decorations. The types that it is made of come first.
  /// Returns whether any answer changed.
  bool computeFacts(const Module& module);

 private:
  friend class Module;
  Type() = default;

  enum Fact : std::uint8_t {
    kOpaque = 1,
    kLogicalPointer = 2,
    kStorageOnly = 4,
    kExplicitLayout = 8,
    kVolatileMember = 16,
    kUnknownSize = 32,
    kNotNumber = 64,
  };
  bool hasFact(unsigned facts) const { return (facts_ & facts) != 0; }
  void addDecorationFacts();
  const AnnotationIndex& annotationIndex() const {
    annotationIndex_.update(annotations_, *arena_);
    return annotationIndex_;
  }

  Arena* arena_ = nullptr;
  mutable AnnotationIndex annotationIndex_;
  std::uint32_t memberCount_ = 0;
  std::uint32_t scalarCount_ = 1;
  std::uint8_t facts_ = 0;
  bool holdsStandardNumbers_ = false;
};

inline bool Instruction::hasType() const { return !type_->is(Op::Nop); }

inline Type* Instruction::asType() {
  if (!isType()) fail("is used as a type");
  return static_cast<Type*>(this);
}

}  // namespace spvopt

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
  /// Whether this is an IEEE 754 type. A float with another encoding, such as bfloat16, is only isScalar().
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

  /// Returns the width in bits of an integer or float type.
  std::uint32_t width() const {
    if (!is(Op::TypeInt, Op::TypeFloat)) fail("is used as a number type");
    return literal(0);
  }
  bool isSigned() const { return isInt() && literal(1) != 0; }
  /// The component type of a vector, or else the type itself.
  Type* scalarType() { return isVector() ? typeOperand(0) : this; }
  /// Returns the number of components of a vector, or 1 for any other type.
  std::uint32_t laneCount() const { return isVector() ? literal(1) : 1; }

  StorageClass storageClass() const {
    if (!isAnyPointer()) fail("is used as a pointer type");
    return StorageClass{literal(0)};
  }
  Type* pointee() const {
    if (!isPointer()) fail("is used as a pointer type");
    return typeOperand(1);
  }

  /// Counts the members, elements, columns or components of a composite. Returns 0 if that is not a known number: for
  /// scalars, run-time arrays, arrays sized by specialization and cooperative matrices.
  std::uint32_t memberCount() const { return memberCount_; }
  /// The type of member `i` of any composite. The index only matters, and is only checked, for a struct.
  Type* member(std::uint32_t i = 0) const;
  /// Counts the scalars, pointers and handles in a value. An unknown length counts as 1. It saturates at 2^32 - 1.
  std::uint32_t scalarCount() const { return scalarCount_; }

  // These take time logarithmic in the number of annotations.
  const Annotation* findMemberDecoration(std::uint32_t member, Decoration decoration) const {
    return isDecorated() ? annotationIndex().find(decoration, member) : nullptr;
  }
  std::uint32_t countMembersWith(Decoration decoration) const {
    return isDecorated() ? annotationIndex().countMembers(decoration, memberCount_) : 0;
  }
  /// Returns the member's OpMemberName, or an empty string.
  std::string memberName(std::uint32_t member) const;

  // Each of the next seven queries looks at the type and all its parts, but does not follow pointers.
  /// Images, samplers and other handles are opaque.
  bool containsOpaque() const { return hasFact(kOpaque); }
  /// A logical pointer has no bit pattern, unlike a physical one.
  bool containsLogicalPointer() const { return hasFact(kLogicalPointer); }
  /// 8- and 16-bit numbers are storage-only if the module may load, store and convert them, but not compute with them.
  bool containsStorageOnly() const { return hasFact(kStorageOnly); }
  /// Offset, ArrayStride, MatrixStride, Block and BufferBlock decorations make a layout explicit.
  bool hasExplicitLayout() const { return hasFact(kExplicitLayout); }
  /// A Coherent member counts as volatile too.
  bool hasVolatileMember() const { return hasFact(kVolatileMember); }
  /// Run-time arrays, arrays sized by specialization and cooperative matrices have an unknown size.
  bool hasUnknownSize() const { return hasFact(kUnknownSize); }
  bool containsArray() const { return hasFact(kArray); }

  /// Whether this is a scalar, vector or matrix of booleans, of integers of 8 to 64 bits, or of IEEE 754 floats.
  bool holdsStandardNumbers() const { return holdsStandardNumbers_; }
  /// Numbers and booleans, in composites of known size, that any storage class can hold. Pointers do not count.
  bool isPlainData() const { return !hasFact(kNotNumber | kUnknownSize | kStorageOnly) && !is(Op::Nop); }
  /// Whether a phi may choose between values of this type, whatever they are.
  bool allowsPhi() const { return !hasFact(kOpaque | kLogicalPointer | kStorageOnly) && !is(Op::TypeVoid, Op::Nop); }

  /// Computes the answers above from the operands and decorations. The member types must have theirs already.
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
    kArray = 128,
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

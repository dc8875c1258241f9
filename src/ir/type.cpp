#include "ir/type.hpp"

#include <algorithm>
#include <tuple>

#include "ir/constants.hpp"
#include "ir/module.hpp"

namespace spvopt {
namespace {

constexpr std::uint64_t kMaxCount = 0xFFFFFFFF;

bool isHomogeneous(const Type& type) {
  return type.is(Op::TypeVector, Op::TypeMatrix, Op::TypeArray, Op::TypeRuntimeArray, Op::TypeVectorIdEXT,
                 Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV);
}

std::uint32_t knownLength(const Type& type) {
  if (type.isVector() || type.isMatrix()) return type.literal(1);
  const std::uint64_t length = type.isArray() ? constantIndex(type.operand(1)).value_or(0) : 0;
  return length <= kMaxCount ? static_cast<std::uint32_t>(length) : 0;
}

bool isStorageOnly(const Type& type, const Module& module) {
  if (type.isInt() && type.width() == 8) return !module.hasCapability(Capability::Int8);
  if (type.isInt() && type.width() == 16) return !module.hasCapability(Capability::Int16);
  return type.isFloat() && type.width() == 16 && !module.hasCapability(Capability::Float16);
}

bool isStandardScalar(const Type& type) {
  if (!type.isInt() && !type.isFloat()) return type.isBool();
  const std::uint32_t width = type.width();
  return width == 32 || width == 16 || width == 64 || (width == 8 && type.isInt());
}

}  // namespace

Type* Type::member(std::uint32_t i) const {
  if (!isStruct() && !isHomogeneous(*this)) fail("is used as a composite type");
  return typeOperand(isStruct() ? i : 0);
}

std::string Type::memberName(std::uint32_t member) const {
  const Annotation* name = annotationIndex().find(AnnotationIndex::kName, member);
  return name ? decodeString(name->arguments()) : std::string();
}

bool Type::computeFacts(const Module& module) {
  const std::tuple before(facts_, memberCount_, scalarCount_);
  facts_ = 0;
  std::uint64_t scalars = 1;
  if (isStruct()) {
    memberCount_ = operandCount();
    scalars = 0;
    for (std::uint32_t i = 0; i < memberCount_; ++i) {
      facts_ |= member(i)->facts_;
      scalars += member(i)->scalarCount_;
    }
  } else if (isHomogeneous(*this)) {
    memberCount_ = knownLength(*this);
    facts_ = member()->facts_ | (memberCount_ == 0 ? kUnknownSize : 0) | (isArray() ? kArray : 0);
    scalars = std::uint64_t{member()->scalarCount_} * std::max(memberCount_, 1U);
  } else if (isAnyPointer()) {
    const bool physical = module.hasPhysicalAddressing() || storageClass() == StorageClass::PhysicalStorageBuffer;
    facts_ = kNotNumber | (physical ? 0 : kLogicalPointer);
  } else if (isScalar()) {
    if (isStorageOnly(*this, module)) facts_ = kStorageOnly;
  } else {
    facts_ = kNotNumber | (is(Op::TypeVoid, Op::TypeTensorLayoutNV, Op::TypeTensorViewNV) ? 0 : kOpaque);
  }
  scalarCount_ = static_cast<std::uint32_t>(std::min(scalars, kMaxCount));
  holdsStandardNumbers_ = isVector() || isMatrix() ? member()->holdsStandardNumbers_ : isStandardScalar(*this);
  if (!isAnyPointer()) addDecorationFacts();
  return before != std::tie(facts_, memberCount_, scalarCount_);
}

void Type::addDecorationFacts() {
  for (const Annotation& annotation : annotations()) {
    if (annotation.isName()) continue;
    switch (annotation.decoration()) {
    case Decoration::Offset:
    case Decoration::ArrayStride:
    case Decoration::MatrixStride:
    case Decoration::Block:
    case Decoration::BufferBlock: facts_ |= kExplicitLayout; break;
    case Decoration::Volatile:
    case Decoration::Coherent: facts_ |= kVolatileMember; break;
    default: break;
    }
  }
}

}  // namespace spvopt

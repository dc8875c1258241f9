#include "ir/types.hpp"

#include "ir/constants.hpp"
#include "ir/module.hpp"

namespace spvopt {
namespace {

Type* internType(Module& module, Op op, Operands operands) { return module.intern(op, nullptr, operands)->asType(); }

}  // namespace

Type* voidType(Module& module) { return internType(module, Op::TypeVoid, {}); }

Type* boolType(Module& module) { return internType(module, Op::TypeBool, {}); }

Type* intType(Module& module, std::uint32_t width, bool isSigned) {
  return internType(module, Op::TypeInt, {Literal(width), Literal(isSigned ? 1 : 0)});
}

Type* floatType(Module& module, std::uint32_t width) { return internType(module, Op::TypeFloat, {Literal(width)}); }

Type* vectorType(Module& module, Type* component, std::uint32_t lanes) {
  return lanes == 1 ? component : internType(module, Op::TypeVector, {component, Literal(lanes)});
}

Type* arrayType(Module& module, Type* element, std::uint32_t length) {
  return internType(module, Op::TypeArray, {element, u32Constant(module, length)});
}

Type* pointerType(Module& module, StorageClass storage, Type* pointee) {
  return internType(module, Op::TypePointer, {Literal(storage), pointee});
}

}  // namespace spvopt

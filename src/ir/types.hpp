#pragma once

// These return interned, undecorated types, and add them to the module if need be.

#include "ir/type.hpp"

namespace spvopt {

Type* voidType(Module& module);
Type* boolType(Module& module);
Type* intType(Module& module, std::uint32_t width, bool isSigned);
inline Type* u32Type(Module& module) { return intType(module, 32, false); }
Type* floatType(Module& module, std::uint32_t width);
/// Returns `component` itself if `lanes` is 1.
Type* vectorType(Module& module, Type* component, std::uint32_t lanes);
Type* arrayType(Module& module, Type* element, std::uint32_t length);
Type* pointerType(Module& module, StorageClass storage, Type* pointee);

}  // namespace spvopt

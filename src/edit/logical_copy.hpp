#pragma once

// These helpers deal with types that differ only in layout, such as a struct in a buffer and the same one in a local.

#include <functional>

#include "edit/builder.hpp"

namespace spvopt {

/// Returns `root` and the distinct types that it is made of, in post-order.
std::vector<Type*> partsInsideOut(const Module& module, Type* root);

/// The type with the same members and no layout. For many types, PlainTwins is faster.
Type* withoutLayout(Module& module, Type* type);
/// Whether the types are the same, or aggregates that OpCopyLogical can convert between.
bool matchLogically(const Type* a, const Type* b);
/// A member-by-member copy of more than about this many instructions should take another form.
constexpr std::uint32_t kMaxMemberwiseCopy = 64;
inline bool isSmallToCopy(const Type& type) {
  return type.scalarCount() <= kMaxMemberwiseCopy && !type.hasUnknownSize() && type.allowsPhi();
}
/// Converts `value` to a logically matching `type` with extracts and constructs. All array lengths must be known.
Instruction* copyByMembers(Builder& builder, Instruction* value, Type* type);
/// Converts `value` to a logically matching `type`. naga refuses OpCopyLogical, so only a large value gets one, and
/// only from SPIR-V 1.4 on.
Instruction* copyLogical(Builder& builder, Instruction* value, Type* type);

/// Makes a load or store use `pointer` instead, whose pointee must logically match the type that it accessed.
void redirectAccess(Instruction* access, Instruction* pointer, Operands memoryOperands);
/// Whether a member of any struct in `type` has the decoration.
bool anyPartHasDecoration(const Module& module, Type* type, Decoration decoration);
/// A constant of an isPlainData() type with `bits` in each of its scalars.
Instruction* filledConstant(Module& module, Type* type, std::uint64_t bits);
/// Builds a filled constant with the bits that `bitsOf` returns for each scalar type.
Instruction* filledConstant(Module& module, Type* type, const std::function<std::uint64_t(const Type&)>& bitsOf);

}  // namespace spvopt

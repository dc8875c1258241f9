#pragma once

// Types that differ only in their layout, as a struct in a buffer does from the same struct in a local variable.

#include <functional>

#include "edit/builder.hpp"

namespace spvopt {

/// The distinct types that `root` is made of, and itself, each after its members.
std::vector<Type*> partsInsideOut(const Module& module, Type* root);

/// The type with the same members and no layout. For many types, PlainTwins is faster.
Type* withoutLayout(Module& module, Type* type);
/// Whether the types are the same, or aggregates that OpCopyLogical can convert between.
bool matchLogically(const Type* a, const Type* b);
/// About how many instructions a copy member by member may take before another form is better.
constexpr std::uint32_t kLongestMemberwiseCopy = 64;
inline bool isSmallToCopy(const Type& type) {
  return type.scalarCount() <= kLongestMemberwiseCopy && !type.hasUnknownSize() && type.allowsPhi();
}
/// `value` as the `type` that matches its own, by extracts and constructs. All its arrays have known lengths.
Instruction* copyByMembers(Builder& builder, Instruction* value, Type* type);
/// `value` as the `type` that matches its own. naga refuses OpCopyLogical, so only a large value gets one, and only
/// from SPIR-V 1.4 on.
Instruction* copyLogical(Builder& builder, Instruction* value, Type* type);

/// Makes a load or a store go through `pointer`, whose pointee matches what it accessed.
void redirectAccess(Instruction* access, Instruction* pointer, Operands memoryOperands);
/// Whether a member of any struct in `type` has the decoration.
bool anyPartHasDecoration(const Module& module, Type* type, Decoration decoration);
/// A constant of an isPlainData() type with `bits` in each of its scalars.
Instruction* filledConstant(Module& module, Type* type, std::uint64_t bits);
/// The same with the bits that `bitsOf` gives for each scalar type.
Instruction* filledConstant(Module& module, Type* type, const std::function<std::uint64_t(const Type&)>& bitsOf);

}  // namespace spvopt

#pragma once

#include "edit/builder.hpp"
#include "passes/legalize/layout_plan.hpp"

namespace spvopt::legalize {

/// `value` as `type`. `form` is CopyForm::ByMembers or CopyForm::Logical.
Instruction* convert(Builder& builder, Instruction* value, Type* type, CopyForm form);

/// Turns the crossing accesses of one function into copies that convert. All else has its final type by then.
void rewriteAccesses(std::span<const CrossingAccess> accesses, PlainTwins& twins, const CopyForms& forms);

}  // namespace spvopt::legalize

#pragma once

#include "passes/legalize/copy_forms.hpp"

namespace spvopt::legalize {

/// An operand that will not have the type that its user needs.
struct CrossingUse {
  Instruction* user;
  std::uint32_t operand;
  Type* laidOutType;
  bool needsPlain;
};

/// A load, a store or an OpCopyMemory that will have a laid-out type on one side and its twin on the other.
struct CrossingAccess {
  Instruction* access;
  Type* laidOutType;
};

struct LayoutPlan {
  /// The variables, values, parameters and functions whose type becomes its twin.
  std::vector<Instruction*> plainValues;
  // These two are in the order of the module.
  std::vector<CrossingUse> uses;
  /// The loads and stores among them have CopyForm::InLoops, and it is their pointer that keeps the layout.
  std::vector<CrossingAccess> accesses;
};

/// Whether Vulkan forbids `variable` to have a layout.
bool forbidsLayout(const Module& module, const Instruction& variable);

/// Decides which values lose their layout, so that as few scalars as possible have to be copied.
LayoutPlan planLayouts(const Module& module, PlainTwins& twins, const CopyForms& forms);

}  // namespace spvopt::legalize

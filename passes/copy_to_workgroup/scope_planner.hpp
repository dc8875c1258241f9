#pragma once

#include "edit/promotion/promotion.hpp"
#include "passes/context.hpp"
#include "passes/copy_to_workgroup/budget.hpp"

namespace spvopt::tiling {

/// The best way to serve one scope, or why there is none.
struct Verdict {
  std::optional<ScopePlan> plan;
  /// Why there is no plan. This is empty if the scope has nothing to copy.
  std::string reason;
  /// If only capacity stood in the way: the least that would have done.
  std::optional<std::uint64_t> bytesNeeded;
  bool hasPlannedTest = false;
  /// The accesses that stay in their buffers for a reason of their own.
  std::vector<std::pair<const BufferAccess*, const char*>> refusals;
};

/// What a scope is planned with.
struct ScopeRequest {
  Kernel& kernel;
  const WorkgroupCopyOptions& options;
  const PromotionEngine& engine;
  /// The plans of the scopes before it, and what they have left.
  std::span<const ScopePlan> earlier;
  const Budget& budget;
  std::uint64_t growthLeft;
};

/// Tries the whole scope and, for a loop, strips of 1, 2, 4, ... trips.
Verdict planScope(const ScopeRequest& request, const CopyScope& scope, bool hasInnerLoops);

/// Formats a number with one decimal.
std::string formatDecimal(double number);

}  // namespace spvopt::tiling

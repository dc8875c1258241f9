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
  /// The accesses that stay in their buffers for a reason of their own.
  std::vector<std::pair<const BufferAccess*, const char*>> refusals;
};

/// Tries the whole scope and, for a loop, tiles of 1, 2, 4, ... trips. Of those that fit and pay it takes the smallest
/// that a larger one would gain little on.
Verdict planScope(Kernel& kernel, const CopyScope& scope, bool hasInnerLoops, const Budget& budget,
                  const WorkgroupCopyOptions& options, const PromotionEngine& engine);

/// Formats a number with one decimal.
std::string formatDecimal(double number);

}  // namespace spvopt::tiling

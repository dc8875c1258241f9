#pragma once

#include "passes/context.hpp"
#include "passes/copy_to_workgroup/budget.hpp"
#include "passes/copy_to_workgroup/tile_copy.hpp"

namespace spvopt::tiling {

struct StagedScope {
  const ScopePlan* plan;
  /// Not empty. They are committed.
  std::vector<StagedTile> tiles;
};

/// Runs the callbacks of all planned tiles, drops those for which one fails, and leaves a remark on each. The
/// function's code does not change yet.
std::vector<StagedScope> stagePlans(const Kernel& kernel, std::span<const ScopePlan> plans, const Budget& budget,
                                    PromotionEngine& engine, WorkgroupCode& code, PassContext& context);

}  // namespace spvopt::tiling

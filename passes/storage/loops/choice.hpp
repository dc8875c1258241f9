#pragma once

#include "edit/promotion/promotion.hpp"
#include "passes/context.hpp"
#include "passes/storage/loops/plan.hpp"

namespace spvopt {

/// A region that stays in memory, with the reason to give in a remark.
struct Refusal {
  const MemoryEvent* event;
  std::string reason;
};

/// Returns the regions of one loop that are safe and profitable to promote, and marks their events as claimed. It takes
/// for granted that the rows of a `pitch` do not overlap.
std::vector<PromotionPlan> chooseRegions(const LoopScope& scope, ValueRanges& ranges, std::optional<RowPitch> pitch,
                                         const PromotionEngine& engine, const PassOptions& options,
                                         std::vector<Refusal>& refusals);

/// Whether the memory that `path` points into is of a kind that loops promote, and one that the user has not excluded.
bool isPromotable(const PointerPath& path, const PromotionEngine& engine);

}  // namespace spvopt

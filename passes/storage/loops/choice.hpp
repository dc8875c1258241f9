#pragma once

#include "edit/promotion/promotion.hpp"
#include "passes/context.hpp"
#include "passes/storage/loops/region.hpp"

namespace spvopt {

/// A region that stays in memory, and why.
struct Refusal {
  const MemoryEvent* event;
  std::string reason;
};

/// The regions that it is safe and worthwhile to promote for one loop. Their events become claimed.
std::vector<LoopRegion> chooseRegions(const LoopScope& scope, const PromotionEngine& engine, const PassOptions& options,
                                      std::vector<Refusal>& refusals);

/// Whether a loop's accesses through this pointer are worth a look.
bool isPromotable(const PointerPath& path, const PromotionEngine& engine);

}  // namespace spvopt

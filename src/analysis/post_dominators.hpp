#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt {

/// The post-dominator tree of a structured function, by the algorithm of Cooper, Harvey and Kennedy. A back edge
/// counts as an edge to its loop's merge block, so the graph has no cycles and one backward walk is enough.
class PostDominators {
 public:
  explicit PostDominators(const Function& function);

  /// Whether control surely goes on from `earlier` to `later`. A block post-dominates itself. The search is bounded,
  /// and answers false for blocks that are far apart in the tree.
  bool postDominates(const Block* later, const Block* earlier) const { return intersect(earlier, later) == later; }

 private:
  const Block* intersect(const Block* a, const Block* b) const;

  std::shared_ptr<const ControlFlow> flow_;
  BlockMap<const Block*> parents_;
};

}  // namespace spvopt

#include "analysis/post_dominators.hpp"

namespace spvopt {

PostDominators::PostDominators(const Function& function) : flow_(controlFlowOf(function)), parents_(function) {
  for (auto block = flow_->blocks().rbegin(); block != flow_->blocks().rend(); ++block) {
    std::optional<const Block*> common;
    for (const Block* target : (*block)->successors()) {
      if (flow_->position(target) <= flow_->position(*block)) target = target->merge();
      common = common ? intersect(*common, target) : target;
    }
    parents_[*block] = common.value_or(nullptr);
  }
}

const Block* PostDominators::intersect(const Block* a, const Block* b) const {
  constexpr int kMaxSteps = 32;
  for (int step = 0; a && b && step < kMaxSteps; ++step) {
    if (a == b) return a;
    const Block*& earlier = flow_->position(a) < flow_->position(b) ? a : b;
    earlier = parents_[earlier];
  }
  return nullptr;
}

}  // namespace spvopt

#include "passes/mem2reg/slot_layout.hpp"

namespace spvopt {
namespace {

using Part = LocalAccesses::Part;
constexpr LocalAccesses::PartIndex kNone = LocalAccesses::kNone;

/// After splitting, the accesses to a whole aggregate may touch this many slots for each original access.
constexpr std::uint64_t kSlotsPerAccess = 64;

struct Weight {
  std::uint64_t accesses = 0;       // The accesses to the part and its descendants.
  std::uint64_t slots = 0;          // The slots that splitting the part all the way down would give.
  std::uint64_t wholeAccesses = 0;  // The accesses to the part and its ancestors.
};

bool canSplit(const Part& part) { return part.childCount > 0 && part.type->isAggregate(); }

std::vector<Weight> weigh(const std::vector<Part>& parts) {
  std::vector<Weight> weights(parts.size());
  for (std::size_t i = parts.size(); i-- > 0;) {
    const Part& part = parts[i];
    Weight& weight = weights[i];
    weight.accesses += part.accessCount;
    weight.slots = canSplit(part) ? weight.slots + part.type->memberCount() - part.childCount : 1;
    if (part.parent == kNone) continue;
    weights[part.parent].accesses += weight.accesses;
    weights[part.parent].slots += weight.slots;
  }
  return weights;
}

}  // namespace

SlotLayout::SlotLayout(LocalAccesses& locals) {
  std::vector<Weight> weights = weigh(locals.parts);
  enclosingSlots_.reserve(locals.parts.size());
  for (PartIndex i = 0; i < locals.parts.size(); ++i) {
    const Part part = locals.parts[i];
    if (part.parent != kNone && !isSplit(part.parent)) {
      enclosingSlots_.push_back(enclosingSlot(part.parent));
      continue;
    }
    bool split = canSplit(part) && locals.isPromoted(i);
    if (split) {
      Weight& weight = weights[i];
      weight.wholeAccesses = part.accessCount + (part.parent == kNone ? 0 : weights[part.parent].wholeAccesses);
      const std::uint64_t budget = kSlotsPerAccess * (weight.wholeAccesses + weight.accesses);
      split = weight.wholeAccesses == 0 || weight.slots <= budget / weight.wholeAccesses;
      if (split && weight.wholeAccesses > 0) {
        for (std::uint32_t member = 0; member < part.type->memberCount(); ++member) locals.child(i, member);
      }
    }
    enclosingSlots_.push_back(split ? kNone : i);
  }
}

}  // namespace spvopt

#include "edit/fold/lanes.hpp"

#include "edit/fold/site.hpp"

namespace spvopt::fold {

Lane selectedLane(Instruction* first, Instruction* second, std::uint32_t selector) {
  const std::uint32_t firstCount = first->type()->laneCount();
  if (selector < firstCount) return {nullptr, first, selector};
  return selector - firstCount < second->type()->laneCount() ? Lane{nullptr, second, selector - firstCount} : Lane{};
}

Lane sourceOfLane(const Instruction& vector, std::uint32_t index) {
  if (vector.is(Op::VectorShuffle))
    return selectedLane(vector.operand(0), vector.operand(1), vector.literal(2 + std::size_t{index}));
  if (vector.is(Op::CompositeInsert)) {
    return vector.literal(2) == index ? Lane{vector.operand(0)} : Lane{nullptr, vector.operand(1), index};
  }
  for (Instruction* part : vector.values()) {
    const std::uint32_t count = part->type()->laneCount();
    if (index < count) return part->type()->isVector() ? Lane{nullptr, part, index} : Lane{part};
    index -= count;
  }
  vector.fail("has too few components");
}

bool movesLanes(const Instruction& value) {
  if (!value.is(Op::CompositeConstruct, Op::CompositeInsert, Op::VectorShuffle)) return false;
  if (!value.type()->isVector()) return false;
  for (const Instruction* part : value.values()) {
    if (part->type()->hasUnknownSize()) return false;
  }
  return true;
}

Instruction* repeatedScalar(const Instruction& vector) {
  if (!vector.is(Op::CompositeConstruct) || !vector.type()->isVector()) return nullptr;
  Instruction* scalar = vector.operand(0);
  for (const Instruction* part : vector.values(1)) {
    if (part != scalar) return nullptr;
  }
  return scalar->type()->isScalar() ? scalar : nullptr;
}

Instruction* splatSource(const Site& site, Instruction* vector) {
  return site.seesThrough(vector) ? repeatedScalar(*vector) : nullptr;
}

}  // namespace spvopt::fold

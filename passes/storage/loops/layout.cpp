// Gives each element of a region a slot in the local. The slots follow the region's box in row-major order.

#include <algorithm>
#include <cstdlib>

#include "analysis/target.hpp"
#include "passes/storage/loops/plan.hpp"

namespace spvopt {
namespace {

static_assert(target::kMaxRegisterArray <= 8 * sizeof(ElementSet));

/// Lays the region out from `origins`, with the rows of each level `pitches` apart, and finds each access's position.
/// Fails if the accesses are no constant distance apart.
bool enclose(PromotionPlan& plan, std::span<const IndexForm> origins, std::span<const std::int64_t> pitches) {
  AccessRegion::Position unused;
  plan.layout = {};
  for (std::size_t i = 0; i < origins.size(); ++i) plan.layout.addLevel({origins[i]}, pitches[i], unused);
  for (PlannedAccess& access : plan.accesses) {
    AccessRegion own;
    access.position = {};
    for (std::size_t i = 0; i < origins.size(); ++i) own.addLevel(access.indices[i], pitches[i], access.position);
    const std::optional<AccessRegion::Coordinates> start = plan.layout.locate(own, AccessRegion::Rounding::Down);
    if (!start) return false;
    plan.layout.include(own, *start);
    access.position.start = *start;
  }
  return true;
}

/// Takes the largest coefficient as the pitch, so that `base + row * 64 + column` needs no slots between its rows.
bool findLayout(PromotionPlan& plan) {
  std::vector<IndexForm> origins;
  for (const ScopedIndex& index : plan.accesses[0].indices) origins.push_back(index.base);
  const std::vector<std::int64_t> flat(origins.size(), 1);
  if (!enclose(plan, origins, flat)) return false;
  std::vector<std::int64_t> pitches = flat;
  for (std::size_t i = 0; i < origins.size(); ++i) {
    origins[i] = plan.layout.indexAt(i).base;
    for (const PlannedAccess& access : plan.accesses) {
      for (const BoundedTerm& term : access.indices[i].terms) {
        pitches[i] = std::max(pitches[i], std::abs(term.coefficient.coefficient({})));
      }
    }
  }
  return (enclose(plan, origins, pitches) && plan.layout.isInjective()) || enclose(plan, origins, flat);
}

void assignSlots(PlannedAccess& access, const AccessRegion& layout) {
  std::vector<std::int64_t> pitches(layout.dimensions.size());
  std::int64_t pitch = 1;
  for (std::size_t i = pitches.size(); i-- > 0; pitch *= layout.dimensions[i].extent()) {
    pitches[i] = pitch;
    access.firstSlot += (access.position.start[i] - layout.dimensions[i].low) * pitch;
  }
  for (const AccessRegion::Step& step : access.position.steps) {
    auto same = std::ranges::find(access.slotTerms, step.symbol, &AccessRegion::Step::symbol);
    if (same == access.slotTerms.end()) same = access.slotTerms.insert(same, {0, step.symbol, 0, step.maximum});
    same->factor += step.factor * pitches[step.dimension];
  }
}

ElementSet elementsOf(const PlannedAccess& access) {
  std::int64_t lowest = access.firstSlot;
  ElementSet elements = 1;
  for (const AccessRegion::Step& term : access.slotTerms) {
    lowest += std::min<std::int64_t>(term.factor * term.maximum, 0);
    const ElementSet before = elements;
    for (std::int64_t i = 1; i <= term.maximum; ++i) elements |= before << (i * std::abs(term.factor));
  }
  return elements << lowest;
}

/// Plans how to compute the address of the first access with each of its bounded symbols at zero.
std::optional<Rematerialization> findOrigin(const PromotionPlan& plan, const LoopScope& scope) {
  const PlannedAccess& first = plan.accesses[0];
  std::vector<Rematerialization::Substitution> atZero;
  for (const ScopedIndex& index : first.indices) {
    for (const BoundedTerm& term : index.terms) {
      if (term.symbol.kind == Symbol::Value) {
        atZero.push_back({term.symbol.value, nullptr});
        continue;
      }
      for (const InductionVariable& counter : scope.indices.loop(term.symbol.value->asBlock()).inductionVariables) {
        atZero.push_back({counter.phi, counter.start});
      }
    }
  }
  const PointerPath path(first.instruction->operand(0));
  std::vector<Instruction*> wanted{path.root()};
  wanted.insert(wanted.end(), path.indices().begin(), path.indices().end());
  if (plan.box.pitch) wanted.push_back(plan.box.pitch->symbol.value);
  return Rematerialization::find(wanted, scope.invariants(), atZero);
}

}  // namespace

std::vector<std::int64_t> PromotionPlan::offsetsOf(std::uint32_t slot) const {
  std::vector<std::int64_t> offsets(layout.origins.size());
  for (std::size_t i = layout.dimensions.size(); i-- > 0;) {
    const AccessRegion::Dimension& dimension = layout.dimensions[i];
    const std::int64_t steps = dimension.low + slot % dimension.extent() - accesses[0].position.start[i];
    offsets[dimension.level] += steps * dimension.stride.coefficient({});
    slot /= dimension.extent();
  }
  return offsets;
}

const char* layOut(PromotionPlan& plan, const LoopScope& scope) {
  if (!plan.elementType || !findLayout(plan)) return "the loop accesses it in parts of different sizes";
  if (!plan.elementType->isPlainData()) {
    return "its type cannot be kept in a local variable";
  }
  if (plan.layout.elementCount() > target::kMaxRegisterArray) return "the part that the loop touches is too large";
  plan.elementCount = static_cast<std::uint32_t>(plan.layout.elementCount());
  for (PlannedAccess& access : plan.accesses) {
    assignSlots(access, plan.layout);
    access.elements = elementsOf(access);
  }
  plan.origin = findOrigin(plan, scope);
  return plan.origin ? nullptr : "its address cannot be computed before the loop";
}

}  // namespace spvopt

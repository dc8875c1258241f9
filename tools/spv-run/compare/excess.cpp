#include "spv-run/compare/excess.hpp"

#include <algorithm>

namespace spvrun {
namespace {

/// A footprint does not tell the elements of a descriptor array apart, so the largest stands for all.
const Resource& largestAt(const std::vector<Resource>& resources, Binding binding) {
  const Resource* largest = nullptr;
  for (const Resource& resource : resources) {
    if (!resource.hasDescriptor() || resource.binding != binding) continue;
    if (largest == nullptr || resource.size > largest->size) largest = &resource;
  }
  if (largest == nullptr) throw RunError("binding " + binding.text() + " has no resource");
  return *largest;
}

bool readsTooFar(const Resource& buffer, const BindingUse& reference, const BindingUse& candidate) {
  const bool isCovered = candidate.hasLength && candidate.readEnd <= buffer.size;
  return candidate.readEnd > reference.readEnd && !isCovered && !reference.hidesReads;
}

std::string describeRead(const BindingUse& reference, const BindingUse& candidate) {
  return "the second module reads up to byte " + std::to_string(candidate.readEnd) + ", and the first " +
         (reference.readEnd == 0 ? "reads nothing" : "only up to byte " + std::to_string(reference.readEnd));
}

std::string describeDivergence(Divergence divergence) {
  return std::string("in the second module only, the descriptor index differs within a subgroup at an access ") +
         (divergence == Divergence::Unmarked ? "without NonUniform" : "whose own operand lacks NonUniform");
}

}  // namespace

std::vector<std::string> findExcess(const std::vector<Resource>& resources, const Footprint& reference,
                                    const Footprint& candidate) {
  std::vector<std::string> found;
  for (const auto& [binding, use] : candidate.uses) {
    const BindingUse allowed = reference.uses.contains(binding) ? reference.uses.at(binding) : BindingUse{};
    const Resource& resource = largestAt(resources, binding);
    if (use.divergence > allowed.divergence && !allowed.hidesIndices)
      found.push_back(resource.description() + ": " + describeDivergence(use.divergence));
    if (readsTooFar(resource, allowed, use))
      found.push_back(resource.description() + ": " + describeRead(allowed, use));
  }
  return found;
}

void widen(Footprint& footprint, const Footprint& other) {
  for (const auto& [binding, use] : other.uses) {
    BindingUse& widened = footprint.uses[binding];
    widened.readEnd = std::max(widened.readEnd, use.readEnd);
    widened.divergence = std::max(widened.divergence, use.divergence);
  }
}

std::optional<std::string> findOutOfBounds(const std::vector<Resource>& resources, const Footprint& footprint) {
  if (!footprint.badIndex.empty()) return footprint.badIndex;
  for (const auto& [binding, use] : footprint.uses) {
    const Resource& resource = largestAt(resources, binding);
    if (use.readEnd > resource.size)
      return "a read ends past the " + std::to_string(resource.size) + " bytes of " + resource.description();
  }
  return std::nullopt;
}

}  // namespace spvrun

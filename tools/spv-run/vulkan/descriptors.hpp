#pragma once

#include "spv-run/vulkan/allocation.hpp"

namespace spvrun {

/// The pipeline layout for a list of resources, and descriptor sets that point at their allocations.
struct Descriptors {
  Descriptors(Objects& objects, const std::vector<Resource>& resources, const std::vector<Allocation>& allocations);

  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<VkDescriptorSet> sets;
};

}  // namespace spvrun

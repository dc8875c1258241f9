#pragma once

#include "spv-run/data/resource.hpp"
#include "spv-run/vulkan/context.hpp"

namespace spvrun {

inline VkFormat vulkanFormatOf(const Resource& resource) {
  return static_cast<VkFormat>(resource.image.format.vulkanFormat);
}

/// The device's side of one Resource. Images stay in the general layout.
struct Allocation {
  Allocation(Objects& objects, const Resource& resource);

  /// Commands that carry the mapped bytes into an image, and out of it. Other resources need none.
  void recordUpload(VkCommandBuffer commands, const Resource& resource) const;
  void recordDownload(VkCommandBuffer commands, const Resource& resource) const;

  VkBuffer buffer = VK_NULL_HANDLE;  ///< The resource itself, or an image's staging buffer.
  uint8_t* mapped = nullptr;
  VkBufferView texelView = VK_NULL_HANDLE;
  VkImage image = VK_NULL_HANDLE;
  VkImageView view = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;
};

/// Makes all earlier writes visible to all later commands and to the host.
void recordFullBarrier(VkCommandBuffer commands);

}  // namespace spvrun

#pragma once

#include "spv-run/vulkan/allocation.hpp"

namespace spvrun {

/// The fixed-function side of a draw: the attachments and vertex attributes among a list of resources.
/// Without a depth target nothing is rasterized.
class RenderPass {
 public:
  RenderPass(Objects& objects, const std::vector<Resource>& resources, const std::vector<Allocation>& allocations);

  VkPipeline createPipeline(Objects& objects, VkPipelineLayout layout,
                            const std::vector<VkPipelineShaderStageCreateInfo>& stages, bool drawsPoints) const;
  void recordDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances) const;

 private:
  void addAttribute(const Resource& resource, const Allocation& allocation);
  void createPass(Objects& objects, const std::vector<Resource>& resources, const std::vector<Allocation>& allocations);

  VkRenderPass pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  std::vector<VkVertexInputBindingDescription> bindings_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkBuffer> vertexBuffers_;
  std::vector<VkPipelineColorBlendAttachmentState> blends_;
  bool rasterizes_ = false;
};

}  // namespace spvrun

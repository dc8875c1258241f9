#include "spv-run/vulkan/render_pass.hpp"

#include "spv-run/error.hpp"

namespace spvrun {
namespace {

constexpr VkRect2D kArea{{0, 0}, {kImageWidth, kImageHeight}};
constexpr VkViewport kViewport{0, 0, kImageWidth, kImageHeight, 0, 1};
constexpr VkAttachmentReference kUnused{VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};

void refer(std::vector<VkAttachmentReference>& references, const Resource& resource, uint32_t limit,
           size_t attachment) {
  if (resource.location >= limit) throw RunError(resource.description() + " is beyond the device's attachments");
  if (resource.location >= references.size()) references.resize(resource.location + 1, kUnused);
  references[resource.location].attachment = attachment;
}

/// Only the components that the shader declares are written: the others would be undefined.
VkColorComponentFlags writeMask(const Resource& target) {
  VkColorComponentFlags mask = 0;
  for (const Field& field : target.layout.fields) {
    mask |= ((1U << field.dimensions.back().count) - 1) << (field.offset / field.type.size());
  }
  return mask;
}

}  // namespace

RenderPass::RenderPass(Objects& objects, const std::vector<Resource>& resources,
                       const std::vector<Allocation>& allocations) {
  for (size_t i = 0; i < resources.size(); ++i) {
    if (resources[i].kind != ResourceKind::VertexAttribute) continue;
    if (resources[i].location >= objects.context().properties().limits.maxVertexInputAttributes) {
      throw RunError(resources[i].description() + " is beyond the device's vertex attributes");
    }
    addAttribute(resources[i], allocations[i]);
  }
  createPass(objects, resources, allocations);
}

void RenderPass::addAttribute(const Resource& resource, const Allocation& allocation) {
  const auto binding = static_cast<uint32_t>(bindings_.size());
  bindings_.push_back({binding, resource.image.format.size(), VK_VERTEX_INPUT_RATE_VERTEX});
  attributes_.push_back({resource.location, binding, vulkanFormatOf(resource), 0});
  vertexBuffers_.push_back(allocation.buffer);
}

void RenderPass::createPass(Objects& objects, const std::vector<Resource>& resources,
                            const std::vector<Allocation>& allocations) {
  const VkPhysicalDeviceLimits& limits = objects.context().properties().limits;
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkImageView> views;
  std::vector<VkAttachmentReference> inputs;
  std::vector<VkAttachmentReference> colors;
  VkAttachmentReference depth = kUnused;
  for (size_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = resources[i];
    if (resource.kind == ResourceKind::InputAttachment) {
      refer(inputs, resource, limits.maxPerStageDescriptorInputAttachments, views.size());
    } else if (resource.kind == ResourceKind::ColorTarget) {
      refer(colors, resource, limits.maxColorAttachments, views.size());
      blends_.resize(colors.size());
      blends_[resource.location].colorWriteMask = writeMask(resource);
    } else if (resource.kind == ResourceKind::DepthTarget) {
      depth.attachment = views.size();
      rasterizes_ = true;
    } else {
      continue;
    }
    attachments.push_back({.format = vulkanFormatOf(resource),
                           .samples = resource.image.multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
    views.push_back(allocations[i].view);
  }

  const VkSubpassDescription subpass{.inputAttachmentCount = static_cast<uint32_t>(inputs.size()),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = static_cast<uint32_t>(colors.size()),
                                     .pColorAttachments = colors.data(),
                                     .pDepthStencilAttachment = &depth};
  const VkRenderPassCreateInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = static_cast<uint32_t>(attachments.size()),
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  pass_ = objects.make(vkCreateRenderPass, vkDestroyRenderPass, pass, "create a render pass");
  const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                            .renderPass = pass_,
                                            .attachmentCount = pass.attachmentCount,
                                            .pAttachments = views.data(),
                                            .width = kImageWidth,
                                            .height = kImageHeight,
                                            .layers = 1};
  framebuffer_ = objects.make(vkCreateFramebuffer, vkDestroyFramebuffer, framebuffer, "create a framebuffer");
}

VkPipeline RenderPass::createPipeline(Objects& objects, VkPipelineLayout layout,
                                      const std::vector<VkPipelineShaderStageCreateInfo>& stages,
                                      bool drawsPoints) const {
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<uint32_t>(bindings_.size()),
      .pVertexBindingDescriptions = bindings_.data(),
      .vertexAttributeDescriptionCount = static_cast<uint32_t>(attributes_.size()),
      .pVertexAttributeDescriptions = attributes_.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = drawsPoints ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                   .viewportCount = 1,
                                                   .pViewports = &kViewport,
                                                   .scissorCount = 1,
                                                   .pScissors = &kArea};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = !rasterizes_,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = rasterizes_,
                                                    .depthWriteEnable = rasterizes_,
                                                    .depthCompareOp = VK_COMPARE_OP_ALWAYS};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = static_cast<uint32_t>(blends_.size()),
                                                  .pAttachments = blends_.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = static_cast<uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = pass_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(objects.context().device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile the shader");
  return objects.adopt(pipeline, vkDestroyPipeline);
}

void RenderPass::recordDraw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances) const {
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass_,
                                    .framebuffer = framebuffer_,
                                    .renderArea = kArea};
  const std::vector<VkDeviceSize> offsets(vertexBuffers_.size());
  if (!offsets.empty()) vkCmdBindVertexBuffers(commands, 0, offsets.size(), vertexBuffers_.data(), offsets.data());
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdDraw(commands, vertices, instances, 0, 0);
  vkCmdEndRenderPass(commands);
}

}  // namespace spvrun

#include "spv-run/vulkan/allocation.hpp"

#include <algorithm>

#include "spv-run/error.hpp"

namespace spvrun {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

VkBufferUsageFlags bufferUsage(ResourceKind kind) {
  switch (kind) {
  case ResourceKind::CapturedOutputs:
  case ResourceKind::StorageBuffer: return VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  case ResourceKind::UniformBuffer: return VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  case ResourceKind::StorageTexelBuffer: return VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
  case ResourceKind::UniformTexelBuffer: return VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
  case ResourceKind::AddressedBuffer: return VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  case ResourceKind::VertexAttribute: return VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  default: return VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  }
}

VkImageUsageFlags imageUsage(ResourceKind kind) {
  switch (kind) {
  case ResourceKind::StorageImage: return VK_IMAGE_USAGE_STORAGE_BIT;
  case ResourceKind::InputAttachment: return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
  case ResourceKind::ColorTarget: return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  case ResourceKind::DepthTarget: return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  default: return VK_IMAGE_USAGE_SAMPLED_BIT;
  }
}

VkImageType imageType(const Image& image) {
  if (image.dim == ImageDim::Line) return VK_IMAGE_TYPE_1D;
  return image.dim == ImageDim::Volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

VkImageViewType viewType(const Image& image) {
  switch (image.dim) {
  case ImageDim::Line: return image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  case ImageDim::Volume: return VK_IMAGE_VIEW_TYPE_3D;
  case ImageDim::Cube: return image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  default: return image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

VkImageSubresourceRange wholeImage(const Image& image) {
  const VkImageAspectFlags aspect =
      image.format == depthFormat() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return {aspect, 0, image.levels(), 0, image.layers()};
}

std::vector<VkBufferImageCopy> copyRegions(const Image& image) {
  std::vector<VkBufferImageCopy> regions;
  VkDeviceSize offset = 0;
  for (uint32_t level = 0; level < image.levels(); ++level) {
    const auto [width, height, depth] = image.extent(level);
    regions.push_back({.bufferOffset = offset,
                       .imageSubresource = {wholeImage(image).aspectMask, level, 0, image.layers()},
                       .imageExtent = {width, height, depth}});
    offset += image.texels(level) * image.format.size();
  }
  return regions;
}

VkDeviceMemory allocate(Objects& objects, const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                        bool addressed) {
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = addressed ? &flags : nullptr,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = objects.context().memoryType(needs.memoryTypeBits, required,
                                                                                  VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
  return objects.make(vkAllocateMemory, vkFreeMemory, info, "allocate memory");
}

void createBuffer(Objects& objects, const Resource& resource, Allocation& allocation) {
  VkDevice device = objects.context().device();
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = resource.size, .usage = bufferUsage(resource.kind)};
  allocation.buffer = objects.make(vkCreateBuffer, vkDestroyBuffer, info, "create a buffer");
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, allocation.buffer, &needs);
  VkDeviceMemory memory =
      allocate(objects, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
               resource.kind == ResourceKind::AddressedBuffer);
  check(vkBindBufferMemory(device, allocation.buffer, memory, 0), "bind a buffer");
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&allocation.mapped)), "map a buffer");

  if (resource.kind != ResourceKind::StorageTexelBuffer && resource.kind != ResourceKind::UniformTexelBuffer) return;
  const VkBufferViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = allocation.buffer,
                                    .format = vulkanFormatOf(resource),
                                    .range = VK_WHOLE_SIZE};
  allocation.texelView = objects.make(vkCreateBufferView, vkDestroyBufferView, view, "create a buffer view");
}

void createImage(Objects& objects, const Resource& resource, Allocation& allocation) {
  VkDevice device = objects.context().device();
  const Image& image = resource.image;
  const auto [width, height, depth] = image.extent(0);
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = image.dim == ImageDim::Cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = imageType(image),
      .format = vulkanFormatOf(resource),
      .extent = {width, height, depth},
      .mipLevels = image.levels(),
      .arrayLayers = image.layers(),
      .samples = image.multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
      .usage = imageUsage(resource.kind) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImageFormatProperties support{};
  if (vkGetPhysicalDeviceImageFormatProperties(objects.context().physicalDevice(), info.format, info.imageType,
                                               info.tiling, info.usage, info.flags, &support) != VK_SUCCESS ||
      (support.sampleCounts & info.samples) == 0) {
    throw RunError("the device does not support the format of " + resource.description());
  }
  allocation.image = objects.make(vkCreateImage, vkDestroyImage, info, "create an image");
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, allocation.image, &needs);
  check(vkBindImageMemory(device, allocation.image, allocate(objects, needs, 0, false), 0), "bind an image");

  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = allocation.image,
                                   .viewType = viewType(image),
                                   .format = info.format,
                                   .subresourceRange = wholeImage(image)};
  allocation.view = objects.make(vkCreateImageView, vkDestroyImageView, view, "create an image view");
}

/// Linear filters and mirrored edges keep a sample continuous in its coordinates, so rounding stays small.
VkSampler createSampler(Objects& objects, const Image& image) {
  const bool filters = image.format.component.kind != ScalarKind::Signed && image.format.component != kU32;
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                 .minFilter = filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                                 .mipmapMode = filters ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                 .addressModeU = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                 .addressModeV = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                 .addressModeW = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                 .compareEnable = image.depthCompared,
                                 .compareOp = VK_COMPARE_OP_LESS,
                                 .maxLod = VK_LOD_CLAMP_NONE};
  return objects.make(vkCreateSampler, vkDestroySampler, info, "create a sampler");
}

}  // namespace

Allocation::Allocation(Objects& objects, const Resource& resource) {
  if (resource.kind == ResourceKind::PushConstants) return;
  if (resource.kind != ResourceKind::Sampler) createBuffer(objects, resource, *this);
  if (resource.isImage()) createImage(objects, resource, *this);
  if (resource.kind == ResourceKind::Sampler || resource.kind == ResourceKind::CombinedImageSampler) {
    sampler = createSampler(objects, resource.image);
  }
}

void Allocation::recordUpload(VkCommandBuffer commands, const Resource& resource) const {
  if (image == VK_NULL_HANDLE) return;
  const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = kAnyAccess,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image,
                                       .subresourceRange = wholeImage(resource.image)};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &toGeneral);
  if (resource.image.multisampled) {
    // Nothing can be copied into a multisampled image, so its first texel stands for all.
    VkClearColorValue color{};
    std::copy_n(mapped, sizeof color, reinterpret_cast<uint8_t*>(&color));
    vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &toGeneral.subresourceRange);
    return;
  }
  const auto regions = copyRegions(resource.image);
  vkCmdCopyBufferToImage(commands, buffer, image, VK_IMAGE_LAYOUT_GENERAL, regions.size(), regions.data());
}

void Allocation::recordDownload(VkCommandBuffer commands, const Resource& resource) const {
  if (image == VK_NULL_HANDLE || !resource.isOutput()) return;
  const auto regions = copyRegions(resource.image);
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, regions.size(), regions.data());
}

void recordFullBarrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = kAnyAccess,
                                .dstAccessMask = kAnyAccess | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                       nullptr);
}

}  // namespace spvrun

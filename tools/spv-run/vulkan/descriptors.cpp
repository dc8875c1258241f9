#include "spv-run/vulkan/descriptors.hpp"

#include <map>

#include "spv-run/error.hpp"

namespace spvrun {
namespace {

/// The indices of the resources at each binding.
using Bindings = std::map<Binding, std::vector<size_t>>;

VkDescriptorType descriptorType(ResourceKind kind) {
  switch (kind) {
  case ResourceKind::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  case ResourceKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
  case ResourceKind::UniformTexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  case ResourceKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
  case ResourceKind::SampledImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  case ResourceKind::CombinedImageSampler: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  case ResourceKind::StorageImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  case ResourceKind::InputAttachment: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
  default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

void checkLimits(const Resource& resource, const VkPhysicalDeviceLimits& limits) {
  if (resource.hasDescriptor() && resource.binding.set >= limits.maxBoundDescriptorSets) {
    throw RunError(resource.description() + " is beyond the device's " + std::to_string(limits.maxBoundDescriptorSets) +
                   " descriptor sets");
  }
  size_t limit = SIZE_MAX;
  if (resource.kind == ResourceKind::StorageBuffer) limit = limits.maxStorageBufferRange;
  if (resource.kind == ResourceKind::UniformBuffer) limit = limits.maxUniformBufferRange;
  if (resource.kind == ResourceKind::PushConstants) limit = limits.maxPushConstantsSize;
  if (resource.size > limit) {
    throw RunError(resource.description() + ": " + std::to_string(resource.size) + " bytes, but the device allows " +
                   std::to_string(limit));
  }
}

std::vector<VkDescriptorSetLayout> createSetLayouts(Objects& objects, const std::vector<Resource>& resources,
                                                    const Bindings& bindings) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(bindings.empty() ? 0 : bindings.rbegin()->first.set + 1);
  for (const auto& [binding, members] : bindings) {
    const Resource& resource = resources[members.front()];
    const VkShaderStageFlags stages =
        resource.kind == ResourceKind::InputAttachment ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_ALL;
    sets[binding.set].push_back({binding.binding, descriptorType(resource.kind), resource.descriptors, stages});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  for (const auto& set : sets) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<uint32_t>(set.size()),
                                               .pBindings = set.data()};
    layouts.push_back(objects.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info, "lay out a set"));
  }
  return layouts;
}

std::vector<VkDescriptorSet> allocateSets(Objects& objects, const std::vector<Resource>& resources,
                                          const std::vector<VkDescriptorSetLayout>& layouts) {
  if (layouts.empty()) return {};
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Resource& resource : resources) {
    if (resource.hasDescriptor()) sizes.push_back({descriptorType(resource.kind), resource.descriptors});
  }
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = static_cast<uint32_t>(layouts.size()),
                                        .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  const VkDescriptorSetAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = objects.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool, "create a descriptor pool"),
      .descriptorSetCount = pool.maxSets,
      .pSetLayouts = layouts.data()};
  std::vector<VkDescriptorSet> sets(layouts.size());
  check(vkAllocateDescriptorSets(objects.context().device(), &info, sets.data()), "allocate descriptor sets");
  return sets;
}

void writeDescriptor(VkDevice device, VkDescriptorSet set, uint32_t element, const Resource& resource,
                     const Allocation& allocation) {
  const VkDescriptorImageInfo image{allocation.sampler, allocation.view, VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorBufferInfo buffer{allocation.buffer, 0, resource.size};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .dstBinding = resource.binding.binding,
                                   .dstArrayElement = element,
                                   .descriptorCount = 1,
                                   .descriptorType = descriptorType(resource.kind),
                                   .pImageInfo = &image,
                                   .pBufferInfo = &buffer,
                                   .pTexelBufferView = &allocation.texelView};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

}  // namespace

Descriptors::Descriptors(Objects& objects, const std::vector<Resource>& resources,
                         const std::vector<Allocation>& allocations) {
  Bindings bindings;
  VkPushConstantRange push{.stageFlags = VK_SHADER_STAGE_ALL};
  for (size_t i = 0; i < resources.size(); ++i) {
    checkLimits(resources[i], objects.context().properties().limits);
    if (resources[i].hasDescriptor()) bindings[resources[i].binding].push_back(i);
    if (resources[i].kind == ResourceKind::PushConstants) push.size = resources[i].size;
  }

  const std::vector<VkDescriptorSetLayout> setLayouts = createSetLayouts(objects, resources, bindings);
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<uint32_t>(setLayouts.size()),
                                        .pSetLayouts = setLayouts.data(),
                                        .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &push};
  layout = objects.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, info, "create a pipeline layout");

  sets = allocateSets(objects, resources, setLayouts);
  for (const auto& [binding, members] : bindings) {
    for (uint32_t element = 0; element < resources[members.front()].descriptors; ++element) {
      const size_t member = members[element % members.size()];
      writeDescriptor(objects.context().device(), sets[binding.set], element, resources[member], allocations[member]);
    }
  }
}

}  // namespace spvrun

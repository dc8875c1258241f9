#include "benchmark/radeon/isa/compiler.hpp"

#include <iterator>
#include <stdexcept>

namespace isa {
namespace {

constexpr uint32_t kPushConstantBytes = 256;

void check(VkResult result, const char* step) {
  if (result != VK_SUCCESS) throw std::runtime_error(std::string("cannot ") + step + ": " + std::to_string(result));
}

template <class Function>
Function extensionFunction(VkDevice device, const char* name) {
  return reinterpret_cast<Function>(vkGetDeviceProcAddr(device, name));
}

VkPipelineLayout createLayout(VkDevice device, const Reflection& reflection) {
  std::vector<VkDescriptorSetLayout> sets(reflection.sets.empty() ? 0 : reflection.sets.rbegin()->first + 1);
  for (uint32_t number = 0; number < sets.size(); ++number) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    if (const auto set = reflection.sets.find(number); set != reflection.sets.end())
      for (const auto& entry : set->second) bindings.push_back(entry.second);
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<uint32_t>(bindings.size()),
                                               .pBindings = bindings.data()};
    check(vkCreateDescriptorSetLayout(device, &info, nullptr, &sets[number]), "lay out a descriptor set");
  }
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, kPushConstantBytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(vkCreatePipelineLayout(device, &info, nullptr, &layout), "lay out the pipeline");
  return layout;
}

VkPipelineExecutableInfoKHR firstExecutable(VkPipeline pipeline) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
}

}  // namespace

VkDevice openDevice() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&instanceInfo, nullptr, &instance), "start Vulkan");
  uint32_t count = 1;
  VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
  vkEnumeratePhysicalDevices(instance, &count, &physicalDevice);
  if (physicalDevice == VK_NULL_HANDLE) throw std::runtime_error("Vulkan has no device");

  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT library{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
      .graphicsPipelineLibrary = VK_TRUE};
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executable{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pNext = &library,
      .pipelineExecutableInfo = VK_TRUE};
  const char* const extensions[] = {"VK_KHR_pipeline_executable_properties", "VK_KHR_pipeline_library",
                                    "VK_EXT_graphics_pipeline_library"};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &executable,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = std::size(extensions),
                                .ppEnabledExtensionNames = extensions};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physicalDevice, &info, nullptr, &device), "open the device");
  return device;
}

Compiler::Compiler(VkDevice device, Words module, const Reflection& reflection)
    : device_(device), layout_(createLayout(device, reflection)) {
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = module.size_bytes(), .pCode = module.data()};
  check(vkCreateShaderModule(device, &info, nullptr, &module_), "load the module");
}

std::vector<Statistic> Compiler::statistics(const EntryPoint& entry) const {
  const VkPipelineCreateFlags flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  const VkPipelineExecutableInfoKHR executable =
      firstExecutable(entry.stage == VK_SHADER_STAGE_COMPUTE_BIT ? computePipeline(entry, flags, VK_NULL_HANDLE)
                                                                 : graphicsLibrary(entry, flags));
  const auto query =
      extensionFunction<PFN_vkGetPipelineExecutableStatisticsKHR>(device_, "vkGetPipelineExecutableStatisticsKHR");
  uint32_t count = 0;
  check(query(device_, &executable, &count, nullptr), "count the statistics");
  std::vector<VkPipelineExecutableStatisticKHR> found(count,
                                                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  check(query(device_, &executable, &count, found.data()), "read the statistics");
  std::vector<Statistic> result(count);
  for (uint32_t i = 0; i < count; ++i) result[i] = {found[i].name, found[i].value.u64};
  return result;
}

std::vector<uint8_t> Compiler::pipelineCache(const EntryPoint& entry) const {
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  VkPipelineCache cache = VK_NULL_HANDLE;
  check(vkCreatePipelineCache(device_, &info, nullptr, &cache), "make a pipeline cache");
  computePipeline(entry, 0, cache);
  size_t size = 0;
  check(vkGetPipelineCacheData(device_, cache, &size, nullptr), "measure the pipeline cache");
  std::vector<uint8_t> bytes(size);
  check(vkGetPipelineCacheData(device_, cache, &size, bytes.data()), "read the pipeline cache");
  bytes.resize(size);
  return bytes;
}

std::vector<Listing> Compiler::listings(const EntryPoint& entry) const {
  const VkPipelineExecutableInfoKHR executable = firstExecutable(
      computePipeline(entry, VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR, VK_NULL_HANDLE));
  const auto query = extensionFunction<PFN_vkGetPipelineExecutableInternalRepresentationsKHR>(
      device_, "vkGetPipelineExecutableInternalRepresentationsKHR");
  uint32_t count = 0;
  check(query(device_, &executable, &count, nullptr), "count the listings");
  std::vector<VkPipelineExecutableInternalRepresentationKHR> found(
      count, {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  check(query(device_, &executable, &count, found.data()), "measure the listings");
  std::vector<Listing> result(count);
  for (uint32_t i = 0; i < count; ++i) {
    result[i] = {found[i].name, std::string(found[i].dataSize, '\0')};
    found[i].pData = result[i].text.data();
  }
  check(query(device_, &executable, &count, found.data()), "read the listings");
  return result;
}

VkPipelineShaderStageCreateInfo Compiler::stageOf(const EntryPoint& entry) const {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = entry.stage,
          .module = module_,
          .pName = entry.name.c_str()};
}

VkPipeline Compiler::computePipeline(const EntryPoint& entry, VkPipelineCreateFlags flags,
                                     VkPipelineCache cache) const {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = stageOf(entry),
                                         .layout = layout_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device_, cache, 1, &info, nullptr, &pipeline), "compile a kernel");
  return pipeline;
}

// A pipeline library lets the driver compile one stage without the others.
VkPipeline Compiler::graphicsLibrary(const EntryPoint& entry, VkPipelineCreateFlags flags) const {
  const VkPipelineShaderStageCreateInfo stage = stageOf(entry);
  VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
  const VkGraphicsPipelineLibraryCreateInfoEXT part{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
      .pNext = &rendering,
      .flags = entry.stage == VK_SHADER_STAGE_FRAGMENT_BIT
                   ? VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
                   : VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType =
                                                        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = std::size(states),
                                                 .pDynamicStates = states};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &part,
                                          .flags = flags | VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                          .stageCount = 1,
                                          .pStages = &stage,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pDepthStencilState = &depth,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "compile a graphics stage");
  return pipeline;
}

}  // namespace isa

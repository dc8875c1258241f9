#include "spv-run/vulkan/context.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <memory>

#include "platform/path.hpp"
#include "platform/program.hpp"
#include "spv-run/data/scalar.hpp"
#include "spv-run/error.hpp"

namespace spvrun {
namespace {

/// A device extension that shaders may need, with the type of its feature structure, if it has one.
struct Extension {
  const char* spirv;
  const char* vulkan;
  int features;
};

/// The structure type that the Vulkan registry derives from an extension's number. Old headers lack some of the names.
constexpr int structureType(int extension, int offset) { return 1000000000 + (extension - 1) * 1000 + offset; }

constexpr auto kExtensions = std::to_array<Extension>({
    {"", "VK_EXT_robustness2", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
    {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT},
    {"SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export", 0},
    {"SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT},
    {"SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR},
    {"SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR},
    {"SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate",
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR},
    {"SPV_KHR_shader_clock", "VK_KHR_shader_clock", VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR},
    {"SPV_KHR_bfloat16", "VK_KHR_shader_bfloat16", structureType(142, 0)},
    {"SPV_KHR_quad_control", "VK_KHR_shader_quad_control", structureType(236, 0)},
    {"SPV_KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers", structureType(388, 0)},
    {"SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate", structureType(417, 0)},
    {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence", structureType(435, 0)},
    {"SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix", structureType(507, 0)},
    {"SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives", structureType(202, 0)},
    {"SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2", structureType(529, 0)},
    {"SPV_KHR_expect_assume", "VK_KHR_shader_expect_assume", structureType(545, 0)},
    {"SPV_EXT_replicated_composites", "VK_EXT_shader_replicated_composites", structureType(565, 0)},
    {"SPV_NV_cooperative_matrix2", "VK_NV_cooperative_matrix2", structureType(594, 0)},
});

/// Room for any feature structure: all are a header followed by booleans.
struct AnyFeatures {
  int type;
  void* next;
  std::array<VkBool32, 64> flags;
};

void setUnlessSet(const std::string& variable, const std::string& value) {
  if (!spvopt::platform::environmentVariable(variable)) spvopt::platform::setEnvironmentVariable(variable, value);
}

/// Points the loader at the project's lavapipe and tunes it. The user's own settings win.
void prepareEnvironment(const DeviceOptions& options) {
  if (spvopt::platform::pathExists(SPVRUN_LAVAPIPE_MANIFEST)) {
    setUnlessSet(options.selector.empty() ? "VK_ICD_FILENAMES" : "VK_ADD_DRIVER_FILES", SPVRUN_LAVAPIPE_MANIFEST);
  }
  setUnlessSet("MESA_SHADER_CACHE_DISABLE", "true");
  if (options.forTiming) return;
  setUnlessSet("GALLIVM_PERF", "nopt");
  setUnlessSet("LP_NUM_THREADS", "0");
}

VkInstance createInstance(const DeviceOptions& options) {
  prepareEnvironment(options);
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "spv-run", .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS) {
    throw RunError("no Vulkan driver was found; install Mesa's lavapipe");
  }
  return instance;
}

/// Calls a Vulkan enumeration twice: for the count, then for the items.
template <class Item, class Enumerate, class... Arguments>
std::vector<Item> enumerate(Enumerate function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

VkPhysicalDeviceProperties propertiesOf(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties;
}

bool isSelected(const std::string& selector, size_t index, const VkPhysicalDeviceProperties& device) {
  if (selector.empty()) return std::string_view(device.deviceName).starts_with("llvmpipe");
  if (selector == "gpu") return device.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  if (const auto number = parseScalar(kU32, selector); number && *number < 100) return *number == index;
  return std::string_view(device.deviceName).find(selector) != std::string_view::npos;
}

VkPhysicalDevice selectDevice(VkInstance instance, const std::string& selector) {
  const auto devices = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance);
  std::string names;
  for (size_t i = 0; i < devices.size(); ++i) {
    const VkPhysicalDeviceProperties properties = propertiesOf(devices[i]);
    if (isSelected(selector, i, properties)) return devices[i];
    names += (i == 0 ? "" : ", ") + std::string(properties.deviceName);
  }
  throw RunError("no Vulkan device matches '" + (selector.empty() ? "llvmpipe" : selector) +
                 "'; found: " + (names.empty() ? "none" : names));
}

}  // namespace

void check(VkResult result, const char* what) {
  if (result == VK_SUCCESS) return;
  throw RunError(std::string("the driver failed to ") + what + " (VkResult " + std::to_string(result) + ")");
}

Context::Context(const DeviceOptions& options) : timeoutSeconds_(options.timeoutSeconds) {
  try {
    open(options);
  } catch (...) {
    close();
    throw;
  }
}

Context::~Context() { close(); }

void Context::open(const DeviceOptions& options) {
  instance_ = createInstance(options);
  physical_ = selectDevice(instance_, options.selector);
  properties_ = propertiesOf(physical_);
  if (properties_.apiVersion < VK_API_VERSION_1_2) throw RunError("the device does not support Vulkan 1.2");

  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical_);
  const auto family = std::find_if(families.begin(), families.end(), [](const VkQueueFamilyProperties& candidate) {
    return (candidate.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && (candidate.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  if (family == families.end()) throw RunError("the device has no queue for both graphics and compute");
  const auto familyIndex = static_cast<uint32_t>(family - families.begin());
  hasTimestamps_ = family->timestampValidBits > 0;
  createDevice(familyIndex);
  vkGetDeviceQueue(device_, familyIndex, 0, &queue_);

  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = familyIndex};
  check(vkCreateCommandPool(device_, &pool, nullptr, &pool_), "create a command pool");
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &commands, &commands_), "allocate a command buffer");
  const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  check(vkCreateFence(device_, &fence, nullptr, &fence_), "create a fence");
}

/// Asks which features the device has, and hands the answer back as the features to enable.
void Context::createDevice(uint32_t queueFamily) {
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::deque<AnyFeatures> chain;
  const auto addFeatures = [&](int type) { features.pNext = &chain.emplace_back(AnyFeatures{type, features.pNext}); };
  addFeatures(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  addFeatures(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  if (properties_.apiVersion >= VK_API_VERSION_1_3) addFeatures(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);

  const auto offered = enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical_, nullptr);
  std::vector<const char*> enabled;
  for (const Extension& extension : kExtensions) {
    const auto matches = [&](const auto& offer) { return std::string_view(offer.extensionName) == extension.vulkan; };
    if (std::none_of(offered.begin(), offered.end(), matches)) {
      missingSpirvExtensions_.emplace_back(extension.spirv);
      continue;
    }
    enabled.push_back(extension.vulkan);
    if (extension.features != 0) addFeatures(extension.features);
  }
  vkGetPhysicalDeviceFeatures2(physical_, &features);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(enabled.size()),
                                .ppEnabledExtensionNames = enabled.data()};
  check(vkCreateDevice(physical_, &info, nullptr, &device_), "open the device");
}

void Context::close() {
  if (lost_) return;
  if (device_ != VK_NULL_HANDLE) {
    vkDestroyFence(device_, fence_, nullptr);
    vkDestroyCommandPool(device_, pool_, nullptr);
    vkDestroyDevice(device_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

void Context::requireSpirvExtension(const std::string& name) const {
  if (std::count(missingSpirvExtensions_.begin(), missingSpirvExtensions_.end(), name) != 0) {
    throw RunError("the device does not support " + name);
  }
}

uint32_t Context::memoryType(uint32_t allowed, VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) const {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  for (const VkMemoryPropertyFlags flags : {required | preferred, required}) {
    for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      if ((allowed >> i & 1) != 0 && (memory.memoryTypes[i].propertyFlags & flags) == flags) return i;
    }
  }
  throw RunError("the device has no suitable memory");
}

void Context::execute(const std::function<void(VkCommandBuffer)>& record) {
  if (lost_) throw RunError("the device was lost in an earlier run");
  check(vkResetCommandPool(device_, pool_, 0), "reset a command pool");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin), "begin a command buffer");
  record(commands_);
  check(vkEndCommandBuffer(commands_), "record commands");

  check(vkResetFences(device_, 1, &fence_), "reset a fence");
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  lost_ = true;  // Until the fence says that the work has ended.
  check(vkQueueSubmit(queue_, 1, &submit, fence_), "submit commands");
  const VkResult waited = vkWaitForFences(device_, 1, &fence_, VK_TRUE, static_cast<uint64_t>(timeoutSeconds_ * 1e9));
  if (waited == VK_TIMEOUT) throw RunError("the shader did not finish in time");
  check(waited, "run the shader");
  lost_ = false;
}

Objects::~Objects() {
  if (context_.lost()) return;
  for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()(context_.device());
}

Device::Device(const DeviceOptions& options) : context_(std::make_unique<Context>(options)) {}

Device::~Device() = default;

std::string Device::name() const { return context_->properties().deviceName; }

bool Device::usable() const { return !context_->lost(); }

std::vector<std::string> listDevices() {
  VkInstance instance = createInstance({.selector = "gpu"});
  std::vector<std::string> names;
  for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    names.emplace_back(propertiesOf(device).deviceName);
  }
  vkDestroyInstance(instance, nullptr);
  return names;
}

}  // namespace spvrun

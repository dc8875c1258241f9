#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <string>
#include <vector>

#include "spv-run/device.hpp"

namespace spvrun {

/// Throws RunError unless the Vulkan call for `what` succeeded.
void check(VkResult result, const char* what);

/// The Vulkan objects that last as long as a Device.
class Context {
 public:
  explicit Context(const DeviceOptions& options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  VkDevice device() const { return device_; }
  VkPhysicalDevice physicalDevice() const { return physical_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  bool hasTimestamps() const { return hasTimestamps_; }
  /// Work may still be running on a lost device, so none of its objects may be destroyed.
  bool lost() const { return lost_; }

  /// Throws RunError if the device lacks what a module's OpExtension asks for.
  void requireSpirvExtension(const std::string& name) const;
  /// The first of the `allowed` memory types that has all `required` properties, and if possible the `preferred` too.
  uint32_t memoryType(uint32_t allowed, VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred) const;
  /// Records commands, submits them and waits for them.
  void execute(const std::function<void(VkCommandBuffer)>& record);

 private:
  void open(const DeviceOptions& options);
  void createDevice(uint32_t queueFamily);
  void close();

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  VkFence fence_ = VK_NULL_HANDLE;
  std::vector<std::string> missingSpirvExtensions_;
  double timeoutSeconds_;
  bool hasTimestamps_ = false;
  bool lost_ = false;
};

/// Owns device objects, and destroys them in the reverse order of their creation.
class Objects {
 public:
  explicit Objects(Context& context) : context_(context) {}
  ~Objects();
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  Context& context() const { return context_; }

  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle adopt(Handle handle, Destroy<Handle> destroy) {
    destructors_.push_back([=](VkDevice device) { destroy(device, handle, nullptr); });
    return handle;
  }

  /// Calls a vkCreate function of the usual form.
  template <class Create, class Info, class Handle>
  Handle make(Create create, Destroy<Handle> destroy, const Info& info, const char* what) {
    Handle handle = VK_NULL_HANDLE;
    check(create(context_.device(), &info, nullptr, &handle), what);
    return adopt(handle, destroy);
  }

 private:
  Context& context_;
  std::vector<std::function<void(VkDevice)>> destructors_;
};

}  // namespace spvrun

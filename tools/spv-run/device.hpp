#pragma once

#include <memory>
#include <string>
#include <vector>

namespace spvrun {

class Context;

struct DeviceOptions {
  /// Empty for lavapipe; otherwise "gpu", an index into `listDevices()`, or a part of the device's name.
  std::string selector;
  /// Lets lavapipe optimize its machine code and use every core. Otherwise it compiles quickly and runs workgroups
  /// in a fixed order. The first device of a process decides.
  bool forTiming = false;
  /// A run that takes longer fails, and so does all later work on that device.
  double timeoutSeconds = 60;
};

/// An open Vulkan device with every shader feature enabled. Opening one is slow: keep it for many runs.
class Device {
 public:
  /// Throws RunError if there is no such device.
  explicit Device(const DeviceOptions& options = {});
  ~Device();

  std::string name() const;
  /// False once a run has timed out or the driver has lost the device.
  bool usable() const;
  Context& context() { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

/// The names of the system's Vulkan devices.
std::vector<std::string> listDevices();

}  // namespace spvrun

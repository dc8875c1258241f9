// Asks a Vulkan driver what it makes of a module. Nothing here is destroyed: a process compiles one module, and ends.
#pragma once
#include <vulkan/vulkan.h>

#include <cstdint>
#include <string>
#include <vector>

#include "benchmark/radeon/isa/reflection.hpp"

namespace isa {

struct Statistic {
  std::string name;
  uint64_t value;
};

/// One of the driver's intermediate representations, or its disassembly.
struct Listing {
  std::string name;
  std::string text;
};

/// Opens the first device. This and the methods below throw std::runtime_error if the driver fails.
VkDevice openDevice();

class Compiler {
 public:
  Compiler(VkDevice device, Words module, const Reflection& reflection);

  std::vector<Statistic> statistics(const EntryPoint& entry) const;

  /// These two take a compute entry point. Each compiles it again, since the driver keeps no binary of a pipeline whose
  /// text it captures.
  std::vector<uint8_t> pipelineCache(const EntryPoint& entry) const;
  std::vector<Listing> listings(const EntryPoint& entry) const;

 private:
  VkPipelineShaderStageCreateInfo stageOf(const EntryPoint& entry) const;
  VkPipeline computePipeline(const EntryPoint& entry, VkPipelineCreateFlags flags, VkPipelineCache cache) const;
  VkPipeline graphicsLibrary(const EntryPoint& entry, VkPipelineCreateFlags flags) const;

  VkDevice device_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkShaderModule module_ = VK_NULL_HANDLE;
};

}  // namespace isa

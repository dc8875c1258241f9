// What a pipeline must know of a module. This reads the words itself, so that the counts do not rest on the optimizer.
#pragma once
#include <vulkan/vulkan.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace isa {

using Words = std::span<const uint32_t>;

struct EntryPoint {
  VkShaderStageFlagBits stage;
  std::string name;
};

struct Reflection {
  /// These are the compute, vertex and fragment entry points; other stages are left out.
  std::vector<EntryPoint> entryPoints;
  /// The keys are the descriptor set, then the binding number.
  std::map<uint32_t, std::map<uint32_t, VkDescriptorSetLayoutBinding>> sets;
};

/// The module must be valid. Only its header and the lengths of its instructions are checked.
Reflection reflect(Words module);

}  // namespace isa

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spvopt::fuzz {

enum class DebugInfo {
  None,
  Lines,        ///< -g
  NonSemantic,  ///< -gVS
};

struct CompileOptions {
  /// The x of Vulkan 1.x. The module gets the newest SPIR-V version that it has.
  unsigned vulkanMinor = 2;
  DebugInfo debugInfo = DebugInfo::None;

  std::string environment() const { return "vulkan1." + std::to_string(vulkanMinor); }
};

/// Compiles the compute shader in the file `path` with glslang, without optimization. Throws Error.
std::vector<uint32_t> compileGlsl(const std::string& path, const CompileOptions& options);

}  // namespace spvopt::fuzz

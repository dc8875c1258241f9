#pragma once

#include <optional>
#include <string>

namespace spvopt::khronos {

/// A pass or a pipeline that the caller has registered, by its flag of spirv-opt.
struct PassRequest {
  /// It is empty for a pass that does nothing.
  std::string flag;
  /// It is set for the passes that would otherwise remove unused inputs.
  std::optional<bool> preservesInterface;
  /// Whether it came from a Create...Pass() function.
  bool isToken = false;
};

}  // namespace spvopt::khronos

#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/module.hpp"
#include "passes/context.hpp"

namespace spvopt {

struct KeptEntryPoint {
  /// Its place among the entry points of the module.
  size_t position;
  std::string newName;
};

/// Which of several capabilities serves a built-in depends on the stages that are left. So a slice that will be sliced
/// again keeps them all, and its parts come out as if they had been taken directly.
enum class Capabilities : uint8_t { Needed, All };

/// Returns `module` with just these entry points, which come in order, and without all that only the others need.
/// No code that stays is changed. Of `options`, the preserve flags count. Throws MalformedModule.
///
/// Afterwards no pass may run on `module` itself, whose functions still list the entry points that went.
std::vector<uint32_t> sliceModule(Module& module, std::span<const KeptEntryPoint> kept, const PassOptions& options,
                                  Capabilities capabilities = Capabilities::Needed);

}  // namespace spvopt

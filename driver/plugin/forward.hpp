// The only use of the SPIRV-Tools optimizer. It is built as a plugin and loaded when a flag needs it, because linking
// that library would add a fifth to the time of every run on a small shader.
#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "platform/export.hpp"

namespace spvopt {

struct ForwardRequest {
  std::span<const uint32_t> words;
  const std::vector<std::string>& flags;
  spv_target_env environment;
  uint32_t maxIdBound;
  bool preserveBindings;
  bool preserveInterface;
  bool preserveSpecConstants;
};

struct ForwardReply {
  std::vector<uint32_t> words;
  std::vector<std::string> messages;
};

/// Returns whether the passes succeeded.
extern "C" SPVOPT_EXPORT bool spvoptForward(const ForwardRequest& request, ForwardReply& reply);

using ForwardFunction = decltype(spvoptForward);

/// A binary links one of two definitions. That of loader.cpp loads the plugin, and throws Error if it cannot. That of
/// forward.cpp serves the static library and the self-contained program, which have no plugin.
ForwardFunction* findForwardFunction();

}  // namespace spvopt

#include "driver/pass_manager/forwarded_passes.hpp"

#include "driver/error.hpp"
#include "driver/plugin/forward.hpp"

namespace spvopt {

std::vector<uint32_t> forwardToSpirvTools(std::span<const uint32_t> words, const std::vector<std::string>& flags,
                                          const Settings& settings, std::vector<std::string>& warnings) {
  static auto* const forward = findForwardFunction();
  const ForwardRequest request{.words = words,
                               .flags = flags,
                               .environment = settings.validator.environment,
                               .maxIdBound = settings.maxIdBound,
                               .preserveBindings = settings.passOptions.preserveBindings,
                               .preserveInterface = settings.passOptions.preserveInterface,
                               .preserveSpecConstants = settings.passOptions.preserveSpecConstants};
  ForwardReply reply;
  if (!forward(request, reply)) {
    std::string message = "SPIRV-Tools failed to run";
    for (const std::string& flag : flags) message += " " + flag;
    for (const std::string& reason : reply.messages) message += ": " + reason;
    throw Error(message);
  }
  warnings.insert(warnings.end(), reply.messages.begin(), reply.messages.end());
  return std::move(reply.words);
}

}  // namespace spvopt

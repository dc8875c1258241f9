#include "driver/plugin/forward.hpp"

#include <mutex>
#include <spirv-tools/optimizer.hpp>

namespace spvopt {
namespace {

/// A template, so that it can tell whether the installed SPIRV-Tools knows --preserve-interface.
template <typename Optimizer>
bool registerPasses(Optimizer& optimizer, const ForwardRequest& request, ForwardReply& reply) {
  if constexpr (requires { optimizer.RegisterPassesFromFlags(request.flags, true); }) {
    return optimizer.RegisterPassesFromFlags(request.flags, request.preserveInterface);
  } else {
    if (request.preserveInterface) reply.messages.emplace_back("this SPIRV-Tools is too old for --preserve-interface");
    return optimizer.RegisterPassesFromFlags(request.flags);
  }
}

}  // namespace

bool spvoptForward(const ForwardRequest& request, ForwardReply& reply) {
  // SPIRV-Tools keeps the threshold of loop peeling in a global variable.
  static std::mutex peelingMutex;
  std::unique_lock peeling(peelingMutex, std::defer_lock);
  for (const std::string& flag : request.flags) {
    if (flag.starts_with("--loop-peeling") && !peeling) peeling.lock();
  }

  spvtools::Optimizer optimizer(request.environment);
  optimizer.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    if (level <= SPV_MSG_WARNING) reply.messages.emplace_back(text);
  });
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  options.set_max_id_bound(request.maxIdBound);
  options.set_preserve_bindings(request.preserveBindings);
  options.set_preserve_spec_constants(request.preserveSpecConstants);
  return registerPasses(optimizer, request, reply) &&
         optimizer.Run(request.words.data(), request.words.size(), &reply.words, options);
}

ForwardFunction* findForwardFunction() { return spvoptForward; }

}  // namespace spvopt

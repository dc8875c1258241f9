#include <stdexcept>

#include "driver/error.hpp"
#include "driver/plugin/forward.hpp"
#include "platform/library.hpp"

namespace spvopt {

ForwardFunction* findForwardFunction() {
  try {
    return reinterpret_cast<ForwardFunction*>(platform::loadSymbol(SPVOPT_FORWARD_PLUGIN, "spvoptForward"));
  } catch (const std::runtime_error& error) {
    throw Error(std::string("cannot load the passes of SPIRV-Tools: ") + error.what());
  }
}

}  // namespace spvopt

#include <dlfcn.h>

#include "driver/error.hpp"
#include "driver/plugin/forward.hpp"

namespace spvopt {

ForwardFunction* findForwardFunction() {
  void* plugin = dlopen(SPVOPT_FORWARD_PLUGIN, RTLD_NOW | RTLD_LOCAL);
  void* entry = plugin ? dlsym(plugin, "spvoptForward") : nullptr;
  if (entry == nullptr) throw Error(std::string("cannot load the passes of SPIRV-Tools: ") + dlerror());
  return reinterpret_cast<ForwardFunction*>(entry);
}

}  // namespace spvopt

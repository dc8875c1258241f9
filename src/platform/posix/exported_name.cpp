#include "platform/posix/exported_name.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace spvopt::platform {

const char* exportedNameAt(const void* address) {
  Dl_info symbol{};
  if (::dladdr(address, &symbol) == 0 || symbol.dli_saddr != address) {
    throw std::runtime_error("no library exports a symbol at this address");
  }
  return symbol.dli_sname;
}

void* findLoadedSymbol(const char* symbol) { return ::dlsym(RTLD_DEFAULT, symbol); }

}  // namespace spvopt::platform

#include "platform/library.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace spvopt::platform {
namespace {

// The loader of macOS searches the run path only for a name that asks for it.
#ifdef __APPLE__
constexpr const char* kRunPathPrefix = "@rpath/";
#else
constexpr const char* kRunPathPrefix = "";
#endif

}  // namespace

void* loadSymbol(const std::string& library, const char* symbol) {
  const std::string name = library.find('/') == library.npos ? kRunPathPrefix + library : library;
  void* handle = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = handle ? ::dlsym(handle, symbol) : nullptr;
  if (address == nullptr) throw std::runtime_error(::dlerror());
  return address;
}

}  // namespace spvopt::platform

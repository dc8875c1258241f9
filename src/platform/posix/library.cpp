#include "platform/library.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace spvopt::platform {
namespace {

// The loader of macOS searches the run path only for a name that asks for it.
#ifdef __APPLE__
constexpr const char* kRunPathPrefix = "@rpath/";
constexpr const char* kOwnFolderPrefix = "@loader_path/";
#else
constexpr const char* kRunPathPrefix = "";
constexpr const char* kOwnFolderPrefix = "$ORIGIN/";
#endif

}  // namespace

void* loadSymbol(const std::string& library, const char* symbol) {
  const auto load = [&](const char* prefix) { return ::dlopen((prefix + library).c_str(), RTLD_NOW | RTLD_LOCAL); };
  const bool isBare = library.find('/') == library.npos;
  void* handle = load(isBare ? kRunPathPrefix : "");
  if (handle == nullptr) {
    const std::string reason = ::dlerror();
    if (isBare) handle = load(kOwnFolderPrefix);
    if (handle == nullptr) throw std::runtime_error(reason);
  }
  void* address = ::dlsym(handle, symbol);
  if (address == nullptr) throw std::runtime_error(::dlerror());
  return address;
}

}  // namespace spvopt::platform

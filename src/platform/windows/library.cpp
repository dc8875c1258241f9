#include "platform/library.hpp"

#include <stdexcept>

#include "platform/path.hpp"
#include "platform/windows/system.hpp"

namespace spvopt::platform {
namespace {

HMODULE thisModule() {
  static const wchar_t kAnchor = 0;
  HMODULE module = nullptr;
  checked(::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                               &kAnchor, &module));
  return module;
}

}  // namespace

void* loadSymbol(const std::string& library, const char* symbol) {
  // Given a bare name, Windows would search the working folder and PATH, and not the folder of a DLL that asks.
  const std::string path = folderOf(library).empty() ? folderOf(modulePath(thisModule())) + library : library;
  const HMODULE module = ::LoadLibraryExW(systemPath(path).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  if (const FARPROC address = module ? ::GetProcAddress(module, symbol) : nullptr) {
    return reinterpret_cast<void*>(address);
  }
  const std::error_code error = windowsError();
  throw std::runtime_error(path + ": " + error.message());
}

}  // namespace spvopt::platform

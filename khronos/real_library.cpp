#include "khronos/real_library.hpp"

#include <spirv-tools/libspirv.h>

#include <string_view>

#include "driver/error.hpp"
#include "platform/library.hpp"
#include "platform/posix/exported_name.hpp"

namespace spvopt::khronos {
namespace {

thread_local bool isThreadInRealLibrary = false;

}  // namespace

bool isInRealLibrary() { return isThreadInRealLibrary; }

RealLibraryScope::RealLibraryScope(bool isInside) : wasInside_(std::exchange(isThreadInRealLibrary, isInside)) {}
RealLibraryScope::~RealLibraryScope() { isThreadInRealLibrary = wasInside_; }

void* realSymbol(const char* name) { return platform::loadSymbol(SPVOPT_REAL_LIBRARY, name); }
void* realSymbolAt(const void* ours) { return realSymbol(platform::exportedNameAt(ours)); }

void refuseMixedVersions() {
  // Any copy that serves an optimizer has this function. A static SPIRV-Tools within this library is not exported.
  constexpr const char* kWitness = "spvOptimizerOptionsCreate";
  const void* called = reinterpret_cast<const void*>(spvOptimizerOptionsCreate);
  if (called != platform::findLoadedSymbol(kWitness) || called == realSymbol(kWitness)) return;

  // A copy that lacks the function for its version may be of any.
  const auto realVersion = reinterpret_cast<const char* (*)()>(realSymbol("spvSoftwareVersionString"));
  if (realVersion != spvSoftwareVersionString && std::string_view(realVersion()) == spvSoftwareVersionString()) return;
  throw Error(std::string("this program has a SPIRV-Tools of its own, which libspvopt-khronos cannot mix with ") +
              realVersion() + "; run the compiler through spv-launch instead");
}

}  // namespace spvopt::khronos

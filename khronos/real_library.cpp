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
  // Any copy that serves an optimizer has the first function, but a static one may lack the second.
  constexpr const char* kWitness = "spvOptimizerOptionsCreate";
  constexpr const char* kVersion = "spvSoftwareVersionString";
  const void* witness = platform::findLoadedSymbol(kWitness);
  const bool isOursStatic = witness != reinterpret_cast<const void*>(spvOptimizerOptionsCreate);
  if (!isOursStatic && witness == realSymbol(kWitness)) return;

  using Version = const char* (*)();
  const Version ours = isOursStatic ? spvSoftwareVersionString : reinterpret_cast<Version>(realSymbol(kVersion));
  const auto theirs = reinterpret_cast<Version>(platform::findLoadedSymbol(kVersion));
  const bool isKnown = theirs != nullptr && theirs != ours;
  // A static copy of ours shares only the caller's options with theirs, so it has the benefit of the doubt.
  if (isKnown ? std::string_view(theirs()) == ours() : isOursStatic) return;
  throw Error(std::string("this program has a SPIRV-Tools of its own, which libspvopt-khronos cannot mix with ") +
              ours() + "; run the compiler through spv-launch instead");
}

}  // namespace spvopt::khronos

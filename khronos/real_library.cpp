#include "khronos/real_library.hpp"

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

}  // namespace spvopt::khronos

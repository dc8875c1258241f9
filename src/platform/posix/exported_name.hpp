// Only libspvopt-khronos needs this, and it has no counterpart on Windows.
#pragma once

namespace spvopt::platform {

/// Returns the name under which a loaded library exports `address`. Throws std::runtime_error if none does.
const char* exportedNameAt(const void* address);

/// Returns the first definition among the program and the libraries that it has loaded, or null.
void* findLoadedSymbol(const char* symbol);

}  // namespace spvopt::platform

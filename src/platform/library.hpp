// Shared libraries and their symbols. "This module" is the program or the shared library that this code is linked into.
#pragma once

#include <string>

namespace spvopt::platform {

/// Loads a library for the rest of the process, and returns one of its symbols. A bare file name is looked for on this
/// module's run path, if the system has those, and then in its folder. Throws std::runtime_error with the loader's
/// reason.
void* loadSymbol(const std::string& library, const char* symbol);

}  // namespace spvopt::platform

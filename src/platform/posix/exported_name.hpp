// Only libspvopt-khronos needs this, and it has no counterpart on Windows.
#pragma once

namespace spvopt::platform {

/// Returns the name under which a loaded library exports `address`. Throws std::runtime_error if none does.
const char* exportedNameAt(const void* address);

}  // namespace spvopt::platform

#include "platform/memory.hpp"

#include <cstdlib>
#include <limits>

namespace spvopt::platform {

// Large pages take a privilege that users do not have.
void* allocateHugePages(size_t size) { return std::malloc(size); }

void keepFreedMemory() {}

uint64_t addressSpaceLimit() { return std::numeric_limits<size_t>::max() / 2; }

}  // namespace spvopt::platform

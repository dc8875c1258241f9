#include "platform/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>

namespace spvopt::platform {

void* allocateHugePages(size_t size) {
#ifdef MADV_HUGEPAGE
  void* memory = std::aligned_alloc(kHugePageSize, size);
  if (memory) ::madvise(memory, size, MADV_HUGEPAGE);
  return memory;
#else
  return std::malloc(size);
#endif
}

uint64_t addressSpaceLimit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

}  // namespace spvopt::platform

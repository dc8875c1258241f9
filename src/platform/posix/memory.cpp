#include "platform/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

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

void keepFreedMemory() {
#ifdef __GLIBC__
  constexpr int kKeptBytes = 16 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  ::mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  // The advice to use huge pages stays with this part of the heap, and the next allocations come from it.
  std::free(allocateHugePages(kKeptBytes / 2));
#endif
}

uint64_t addressSpaceLimit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur;
}

}  // namespace spvopt::platform

#include "platform/fork/shared_array.hpp"

#include <sys/mman.h>

#include <new>

namespace spvopt::platform {

void* mapSharedMemory(size_t size) {
  void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

void unmapSharedMemory(void* memory, size_t size) { ::munmap(memory, size); }

}  // namespace spvopt::platform

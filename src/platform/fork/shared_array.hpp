#pragma once

#include <cstddef>
#include <span>

namespace spvopt::platform {

/// Throws std::bad_alloc.
void* mapSharedMemory(size_t size);
void unmapSharedMemory(void* memory, size_t size);

/// Zeroed memory that stays shared with forked children.
template <class T>
class SharedArray {
 public:
  explicit SharedArray(size_t count) : items(static_cast<T*>(mapSharedMemory(count * sizeof(T))), count) {}
  SharedArray(const SharedArray&) = delete;
  SharedArray& operator=(const SharedArray&) = delete;
  ~SharedArray() { unmapSharedMemory(items.data(), items.size_bytes()); }

  const std::span<T> items;
};

}  // namespace spvopt::platform

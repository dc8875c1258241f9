#pragma once

#include <cstddef>
#include <vector>

namespace spvopt {

/// A bump allocator. Its memory is 8-byte aligned and lives as long as the arena, and no destructors run on it.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// `bytes` is a multiple of 8.
  void* allocate(std::size_t bytes) {
    if (bytes > left_) grow(bytes);
    void* memory = next_;
    next_ += bytes;
    left_ -= bytes;
    return memory;
  }

 private:
  void grow(std::size_t bytes);

  std::vector<void*> chunks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t chunkSize_ = std::size_t{32} << 10;
};

}  // namespace spvopt

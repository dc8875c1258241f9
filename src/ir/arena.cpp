#include "ir/arena.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "platform/memory.hpp"

namespace spvopt {

using platform::kHugePageSize;

Arena::~Arena() {
  for (void* chunk : chunks_) std::free(chunk);
}

void Arena::grow(std::size_t bytes) {
  std::size_t size = std::max(bytes, chunkSize_);
  const bool isHuge = size >= kHugePageSize;
  if (isHuge) size = (size + kHugePageSize - 1) / kHugePageSize * kHugePageSize;
  chunks_.push_back(nullptr);
  // Page faults on small pages would take a fifth of the time on a large module.
  chunks_.back() = isHuge ? platform::allocateHugePages(size) : std::malloc(size);
  if (!chunks_.back()) throw std::bad_alloc();
  next_ = static_cast<std::byte*>(chunks_.back());
  left_ = size;
  chunkSize_ = std::min(chunkSize_ * 4, kHugePageSize);
}

}  // namespace spvopt

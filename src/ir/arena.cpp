#include "ir/arena.hpp"

#include <algorithm>
#include <new>

namespace spvopt {

Arena::~Arena() {
  for (void* chunk : chunks_) ::operator delete(chunk);
}

void Arena::grow(std::size_t bytes) {
  constexpr std::size_t kLargestChunk = std::size_t{4} << 20;
  const std::size_t size = std::max(bytes, chunkSize_);
  chunks_.push_back(nullptr);
  chunks_.back() = ::operator new(size);
  next_ = static_cast<std::byte*>(chunks_.back());
  left_ = size;
  chunkSize_ = std::min(chunkSize_ * 2, kLargestChunk);
}

}  // namespace spvopt

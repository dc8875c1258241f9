#include "ir/arena.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace spvopt {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Page faults on small pages would take a fifth of the time on a large module.
void* allocateHugePages(std::size_t size) {
#ifdef MADV_HUGEPAGE
  void* memory = std::aligned_alloc(kHugePage, size);
  if (memory) madvise(memory, size, MADV_HUGEPAGE);
  return memory;
#else
  return std::malloc(size);
#endif
}

}  // namespace

Arena::~Arena() {
  for (void* chunk : chunks_) std::free(chunk);
}

void Arena::grow(std::size_t bytes) {
  std::size_t size = std::max(bytes, chunkSize_);
  const bool isHuge = size >= kHugePage;
  if (isHuge) size = (size + kHugePage - 1) / kHugePage * kHugePage;
  chunks_.push_back(nullptr);
  chunks_.back() = isHuge ? allocateHugePages(size) : std::malloc(size);
  if (!chunks_.back()) throw std::bad_alloc();
  next_ = static_cast<std::byte*>(chunks_.back());
  left_ = size;
  chunkSize_ = std::min(chunkSize_ * 4, kHugePage);
}

}  // namespace spvopt

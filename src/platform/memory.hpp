#pragma once

#include <cstddef>
#include <cstdint>

namespace spvopt::platform {

inline constexpr size_t kHugePageSize = size_t{2} << 20;

/// Allocates a multiple of kHugePageSize, mapped with huge pages where the system offers them. std::free() releases
/// it. Returns null if there is no memory.
void* allocateHugePages(size_t size);

/// Spares a batch page faults: the allocator keeps the memory that one module frees for the next, in huge pages where
/// the system offers them. This is for a program to call, and not for the library.
void keepFreedMemory();

/// Returns how many bytes of addresses this process may use.
uint64_t addressSpaceLimit();

}  // namespace spvopt::platform

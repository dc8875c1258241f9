#pragma once

// Each of these returns the reason against a copy, as a remark gives it, or null.

#include "passes/copy_to_workgroup/region.hpp"

namespace spvopt::tiling {

/// Whatever its region is.
const char* whyNotCopy(const Kernel& kernel, const CopyScope& scope, const BufferAccess& access);

/// Of a region that the scope only reads.
const char* whyNotCopyIn(const Kernel& kernel, const CopyScope& scope, const Region& region);

/// Of a region that the scope writes.
const char* whyNotCopyBack(const Kernel& kernel, const CopyScope& scope, const Region& region);

/// Against making all invocations pass through the scope together.
const char* whyNotLockstep(const Kernel& kernel, const CopyScope& scope);

}  // namespace spvopt::tiling

#pragma once

// Each of these returns the reason as a remark gives it, or null if there is none.

#include "passes/copy_to_workgroup/tile_contents.hpp"

namespace spvopt::tiling {

/// Returns why this access cannot be served by a tile at all, before any region is computed.
const char* whyNotCopy(const Kernel& kernel, const CopyScope& scope, const BufferAccess& access);

/// Returns why a region that the scope only reads cannot be copied in.
const char* whyNotCopyIn(const Kernel& kernel, const CopyScope& scope, const TileContents& contents);

/// Returns why a region that the scope writes cannot be copied back.
const char* whyNotCopyBack(const Kernel& kernel, const CopyScope& scope, const TileContents& contents);

}  // namespace spvopt::tiling

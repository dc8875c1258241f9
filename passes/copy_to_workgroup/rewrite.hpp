#pragma once

#include "passes/copy_to_workgroup/staging.hpp"

namespace spvopt::tiling {

/// Splits the loops, places the copies with their barriers, and redirects the accesses. It leaves local variables and
/// dead code behind.
void rewriteKernel(Function& function, std::span<const StagedScope> scopes, WorkgroupCode& code);

}  // namespace spvopt::tiling

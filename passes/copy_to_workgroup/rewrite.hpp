#pragma once

#include "passes/copy_to_workgroup/staging.hpp"

namespace spvopt::tiling {

/// Versions the scopes, places the copies with their barriers, and redirects the accesses. It leaves dead code behind.
void rewriteKernel(Kernel& kernel, std::span<const StagedScope> scopes, WorkgroupCode& code, bool hasDefaultCopies);

}  // namespace spvopt::tiling

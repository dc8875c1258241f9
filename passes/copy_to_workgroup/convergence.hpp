#pragma once

#include "passes/copy_to_workgroup/plan.hpp"

namespace spvopt::tiling {

/// Plans how all invocations get to the barriers of `plan`, by its `guarded` or its `delayFrom`. `assumptions` are
/// for the test of its scope, and `earlier` holds the plans before it. Returns why that cannot be done, or null.
const char* planConvergence(Kernel& kernel, ScopePlan& plan, Assumptions& assumptions,
                            std::span<const ScopePlan> earlier);

}  // namespace spvopt::tiling

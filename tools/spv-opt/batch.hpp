#pragma once

#include <span>

#include "console.hpp"

namespace spvopt {

/// Runs the jobs on several threads. Their messages come in the order of the jobs, whichever finishes first.
void runBatch(std::span<Job> jobs, const CommandLine& command, const Console& console);

}  // namespace spvopt

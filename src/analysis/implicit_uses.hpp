#pragma once

// Global variables that a shader uses although no instruction has them as an operand.

#include "ir/module.hpp"

namespace spvopt {

/// Whether it is a ray payload or callable data, incoming or outgoing, that OpTraceNV and its like may name by
/// location.
bool mayBeNamedByLocation(const Module& module, const Instruction& variable);

/// Whether it is a Workgroup block with an initializer, which then zeroes the memory of the other blocks too.
bool initializesWorkgroupBlocks(const Instruction& variable);

}  // namespace spvopt

#pragma once

// These queries find global variables that a shader uses although no instruction has them as an operand.

#include "ir/module.hpp"

namespace spvopt {

/// Whether `variable` is a ray payload or callable data that instructions such as OpTraceNV may name by its location.
bool mayBeNamedByLocation(const Module& module, const Instruction& variable);

/// Whether `variable` is a Workgroup block with an initializer, which also zeroes the blocks that overlay it.
bool initializesWorkgroupBlocks(const Instruction& variable);

}  // namespace spvopt

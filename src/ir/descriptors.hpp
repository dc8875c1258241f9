#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether an access through `resource`, a pointer or an image, is only right where all invocations that make it
/// together use the same descriptor. That is so if a varying index picks it from an array, and NonUniform is missing.
/// Such an index may be uniform only where the access stands, as in one trip of a waterfall loop:
///
///   for (;;) { first = subgroupBroadcastFirst(index); if (first == index) { value = buffers[first].x; break; } }
///
/// The answer is also yes for a resource of unknown origin, such as a parameter.
bool needsUniformDescriptor(const Instruction& resource);

}  // namespace spvopt

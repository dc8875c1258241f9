#pragma once

#include "ir/instruction.hpp"

namespace spvopt {

/// Whether an access through `resource`, a pointer or an image, needs a dynamically uniform descriptor. It does if a
/// varying index selects the descriptor from an array and NonUniform is missing. Such an index may be uniform only
/// where the access stands, as in one iteration of a waterfall loop:
///
///   for (;;) { first = subgroupBroadcastFirst(index); if (first == index) { value = buffers[first].x; break; } }
///
/// The answer is also yes for a resource of unknown origin, such as a parameter.
bool needsUniformDescriptor(const Instruction& resource);

}  // namespace spvopt

#pragma once

#include "analysis/loops.hpp"

namespace spvopt {

/// Whether the counters of `loop` decide more than its exit `test` once each trip has a copy of its own: an index, a
/// branch, a bound of an inner loop, or an operand of an image instruction or a call. If they do not, the copies only
/// spare the counting.
bool unrollingFoldsCode(const ControlFlow& flow, const Loop& loop, const Instruction& test);

}  // namespace spvopt

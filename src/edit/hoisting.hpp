#pragma once

#include "analysis/aliasing.hpp"
#include "edit/strip_mine.hpp"

namespace spvopt {

/// Loop-invariant code motion for strips whose guards have been folded. It moves integer arithmetic before the outer
/// loop and, if each invocation surely runs a trip, the array lengths and loads of read-only memory that all trips
/// make.
void hoistInvariants(const ControlFlow& flow, const Aliasing& aliasing, const Strips& strips, bool runsTrip);

}  // namespace spvopt

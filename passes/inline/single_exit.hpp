#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Gives a function at most one return, outside all constructs, so that a branch can take its place. Early returns
/// become breaks, with a flag for each loop or switch that they have to leave on the way. The control flow must be
/// tidy. Returns false, with nothing changed, if that would need a phi of a pointer or an image.
bool makeSingleExit(Function& function);

}  // namespace spvopt

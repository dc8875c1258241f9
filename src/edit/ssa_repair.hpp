#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// After new edges or split blocks, gives each use a value that it may use again. A use that its definition no longer
/// dominates gets the value that was last computed on the way there, through new phis, and undefined where there is
/// none. Pointers, images and what else no phi may hold are computed again at the use, as is an OpSampledImage that
/// is used outside its block. Tidies the control flow first. Linear in the function, so call it once, after all edits.
void repairSsa(Function& function);

/// Whether repairSsa() can carry `value` to any place.
bool isRepairable(const Instruction& value);

}  // namespace spvopt

#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// From `copy` on, which stands in another block, the uses of `original` mean the copy. Either may have been replaced
/// since. A copy is not itself the original of another.
struct Redefinition {
  const Instruction* original;
  Instruction* copy;
};

/// After new edges or split blocks, gives each use a value that it may use again. A use that its definition no longer
/// dominates gets the value that was last computed on the way there, through new phis, and undefined where there is
/// none. Pointers, images and what else no phi may hold are computed again at the use, as is an OpSampledImage that
/// is used outside its block. Tidies the control flow too. Linear in the function, so call it once, after all edits.
///
/// In the block of a copy, only the phis of the successors see the copy; other uses see the value from before.
void repairSsa(Function& function, std::span<const Redefinition> redefinitions = {});

/// Whether repairSsa() can carry `value` to any place, given that it can carry its operands.
bool isRepairable(const Instruction& value);
/// Whether repairSsa() can mend the uses in these blocks, whatever happens to the edges.
bool isRepairable(std::span<Block* const> blocks);

}  // namespace spvopt

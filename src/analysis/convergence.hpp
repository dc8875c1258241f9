#pragma once

#include "ir/block.hpp"

namespace spvopt {

/// Whether it matters which invocations run `block` together, or which go first: it has a convergent operation, or
/// an atomic or volatile access. Such code must not leave its loop. If it releases a lock, for instance, it would
/// then wait at the merge block for the invocations that still spin.
bool involvesOtherInvocations(const Block& block);

}  // namespace spvopt

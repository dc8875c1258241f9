#pragma once

#include "passes/storage/in_place/final_copy.hpp"

namespace spvopt {

/// Makes all accesses of `local` go to the target of its copy, and drops the copy. `address` holds the root and the
/// indices of the target, as computed before `start`.
void moveToTarget(const LocalAggregate& local, const FinalCopy& copy, Instruction* start,
                  std::span<Instruction* const> address);

}  // namespace spvopt

#pragma once

#include "passes/storage/in_place/final_copy.hpp"

namespace spvopt {

/// Redirects all accesses of `local` to the target of its final copy, and erases the copy. `address` holds the root and
/// the indices of the target, which must be available at `start`.
void moveToTarget(const LocalAggregate& local, const FinalCopy& copy, Instruction* start,
                  std::span<Instruction* const> address);

}  // namespace spvopt

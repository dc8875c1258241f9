#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Returns a load from each buffer that `function` copies to Workgroup memory. The author, or an earlier run of the
/// optimizer, has tiled such a buffer, so the loops that still read it directly only serve edges and remainders.
std::vector<Instruction*> findStagingLoads(const Function& function);

/// Whether two accesses have the same root. Physical pointers have no identity, and all count as one buffer.
bool readSameBuffer(const Instruction& load, const Instruction& other);

}  // namespace spvopt

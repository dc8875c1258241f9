#pragma once

#include <string>

#include "spv-fuzz/random.hpp"

namespace spvopt::fuzz {

/// The assembly of a random function %f<number>(%u32, %u32_local), which may call those with lower numbers.
/// From SPIR-V 1.6 on, the two targets of a conditional branch must differ.
std::string writeFunction(Random& random, uint32_t number, bool needsDistinctTargets);

}  // namespace spvopt::fuzz

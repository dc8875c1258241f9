#pragma once

#include "spv-fuzz/family.hpp"

namespace spvopt::fuzz {

Program generateIrregularKernel(Random& random);

}  // namespace spvopt::fuzz

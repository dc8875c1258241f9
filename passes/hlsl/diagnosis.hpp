#pragma once

#include <string>

#include "analysis/legalization.hpp"

namespace spvopt::hlsl {

/// Says where an illegal form stands in the source, which resource it is about, and why it could not be repaired.
std::string describeIllegalForm(const IllegalForm& form);

}  // namespace spvopt::hlsl

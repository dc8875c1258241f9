// The names that --disable-pass takes.
#pragma once

#include <string_view>
#include <vector>

#include "driver/pass_manager/pass_table.hpp"

namespace spvopt {

/// Returns the passes that -O and -Os run, in the order of the pass table.
std::vector<const Pass*> passesOfOptimization();

/// Returns the one of those whose flag is `name`, with or without its dashes. Throws an Error that lists the names.
const Pass& findPassToDisable(std::string_view name);

}  // namespace spvopt

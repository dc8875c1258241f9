// SPV_INTEL_function_variants packs several modules into one, and specialization deletes the instructions that are
// not of the chosen one. An optimization would mix them up: it might inline a call that is to go, or give a value that
// stays a type that does not.
#pragma once

#include "driver/pass_manager/pass_table.hpp"

namespace spvopt {

/// Returns whether some entry point, declaration or call exists only under a condition.
bool hasFunctionVariants(const Module& module);

/// Returns whether the pass leaves code and types alone, and so may run on such a module.
bool keepsVariantsApart(const Pass& pass);

}  // namespace spvopt

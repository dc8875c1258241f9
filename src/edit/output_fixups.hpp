#pragma once

#include "ir/function.hpp"

namespace spvopt {

/// Rewrites the forms that must not be written: negative constant indices, which are invalid, pointers that naga
/// refuses, and two forms that SPIRV-Cross mistranslates. Any pass can make them, and folding would undo a remedy, so
/// this comes just before writing.
void applyOutputFixups(Function& function);

}  // namespace spvopt

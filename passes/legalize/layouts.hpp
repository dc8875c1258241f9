#pragma once

#include "ir/module.hpp"

namespace spvopt::legalize {

/// Takes the explicit layout off the variables that Vulkan forbids to have one. Returns whether there were any.
bool removeForbiddenLayouts(Module& module);

}  // namespace spvopt::legalize

#pragma once

#include "ir/module.hpp"

namespace spvopt {

/// Removes the capabilities that nothing in the module can need, and the extensions that only those needed. A device
/// must support all that a module declares. Capabilities whose uses cannot be told from the code stay.
void removeUnneededCapabilities(Module& module);

}  // namespace spvopt

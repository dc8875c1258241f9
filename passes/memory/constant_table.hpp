#pragma once

#include "edit/local_aggregates.hpp"

namespace spvopt {

/// If the stores to `local` only ever put one constant in each place, and fill most of it, replaces them with an
/// initializer. A load that could come before its store read an undefined value, and may as well read the constant.
bool initializeWithStores(Module& module, const LocalAggregate& local);

/// Makes an initializer of a store of a constant to all of `local`, if that is the first and stands in the entry block.
bool initializeWithFirstStore(Module& module, const LocalAggregate& local);

}  // namespace spvopt

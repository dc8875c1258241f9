#pragma once

#include "edit/local_aggregates.hpp"

namespace spvopt {

/// Replaces the stores to `local` with an initializer, if each part only ever gets one constant and at least half of it
/// is filled. A load that came before its store read an undefined value, so it may as well read the constant.
bool initializeWithStores(Module& module, const LocalAggregate& local);

/// Turns the first store to `local` into its initializer, if it writes a constant to all of it in the entry block.
bool initializeWithFirstStore(Module& module, const LocalAggregate& local);

}  // namespace spvopt

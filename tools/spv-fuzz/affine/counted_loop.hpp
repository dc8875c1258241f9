#pragma once

#include "spv-fuzz/affine/affine_sum.hpp"

namespace spvopt::fuzz {

/// A loop whose head has been written.
struct OpenLoop {
  Variable counter;
  /// The text that closes it.
  std::string tail;
};

/// Opens a loop of any form, with trip counts at and around the multiples of a tile's size.
OpenLoop openLongLoop(Kernel& kernel);
/// Opens a loop of a few trips.
OpenLoop openShortLoop(Kernel& kernel);
/// Opens a loop from `-radius` to `radius`.
OpenLoop openWindowLoop(Kernel& kernel, const PerCase& radius);

}  // namespace spvopt::fuzz

#pragma once

#include "analysis/affine.hpp"
#include "analysis/pointer_path.hpp"

namespace spvopt {

/// Whether two paths into one root differ by a constant at some index, as `a[i]` and `a[i - 1]` do. A value that both
/// depend on must be the same for both.
bool areDisjoint(const PointerPath& a, const PointerPath& b, AffineIndices& indices);

}  // namespace spvopt

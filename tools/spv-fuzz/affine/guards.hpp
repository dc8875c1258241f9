#pragma once

// Guards and guarded reads. Their limits lie at, just inside or just outside a corner of what one workgroup sees, so
// that a test of the corners holds in some workgroups of a dispatch and barely fails in others.

#include "spv-fuzz/affine/affine_sum.hpp"

namespace spvopt::fuzz {

/// Returns a comparison of `sum` that mostly holds. The sum may wrap or cross the sign bit between its corners.
std::string comparison(Kernel& kernel, AffineSum sum);

/// Opens a scope that only the invocations within a random extent of the grid enter, and narrows `x` and `y` to it.
/// Returns the text that closes the scope.
std::string openGridGuard(Kernel& kernel, Variable& x, Variable& y);

/// Adds `taps` neighbouring elements to `sum`, from a buffer that is just long enough.
void writePlainReads(Kernel& kernel, AffineSum index, uint32_t taps);
/// The same for an index that may be outside its buffer. It is clamped, or the read gives zero, or the kernel runs the
/// statement `leave`.
void writeGuardedReads(Kernel& kernel, AffineSum index, uint32_t taps, const std::string& leave);
/// Adds a pixel of an image to `sum`. The image is clamped or padded with zeros, and `leave` may skip the read.
void writeImageRead(Kernel& kernel, AffineSum x, AffineSum y, const std::string& leave);

}  // namespace spvopt::fuzz

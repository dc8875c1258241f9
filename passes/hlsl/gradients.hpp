#pragma once

#include "ir/module.hpp"

namespace spvopt::hlsl {

/// Whether `instruction` samples an image at a level of detail that comes from the neighbouring invocations.
bool hasImplicitLod(const Instruction& instruction);

/// Takes the derivatives of such a sample just before it, and gives them to it as gradients. It may then move into
/// a branch that only some invocations of a quad take.
void makeGradientsExplicit(Instruction* sample);

}  // namespace spvopt::hlsl

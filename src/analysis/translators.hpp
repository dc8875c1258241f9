#pragma once

// These queries keep passes from introducing valid SPIR-V that SPIRV-Cross refuses or mistranslates. ir/signedness.hpp
// does the same for naga.

#include "analysis/pointer_path.hpp"
#include "ir/module.hpp"

namespace spvopt {

/// Whether SPIRV-Cross might translate the function to GLSL ES 1.00, as far as its stage and the capabilities tell.
bool mayBecomeEs100(const Function& function);

/// Whether the function may be given unsigned arithmetic that relies on wrapping. ES 1.00 would make that `lowp int`,
/// but it has no storage buffers either.
bool mayComputeUnsigned(const Function& function);

/// Whether stores to the members of the vector or array at `whole`, which has `type`, may become one store of it.
bool mayStoreWhole(const Function& function, const PointerPath& whole, const Type& type);

/// Whether an input variable may be read with these indices. In MSL, the inputs of tessellation stages and those that
/// a shader interpolates itself are flattened into one variable for each element and column.
bool mayIndexInput(const Module& module, const Instruction& input, std::span<Instruction* const> indices);

}  // namespace spvopt

#pragma once

#include "analysis/variable_uses.hpp"

namespace spvopt::hlsl {

/// Whether `load` reads a variable that holds a constant and is never written.
bool readsConstantTable(const Instruction& load, const VariableUses& uses);

/// If phis, selects and constant tables give the integer operand at `position` one of a few constants, this replaces
/// it with selects among them, and returns true.
bool selectAmongConstants(Instruction* user, std::size_t position, const VariableUses& uses);

}  // namespace spvopt::hlsl

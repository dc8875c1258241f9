#pragma once

// The two halves of an OpCopyMemory, each with the memory operands that are its own.

#include "edit/builder.hpp"

namespace spvopt {

Instruction* loadCopySource(Builder& builder, const Instruction& copy);
Instruction* storeCopyTarget(Builder& builder, const Instruction& copy, Instruction* value);

}  // namespace spvopt

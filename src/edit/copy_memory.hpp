#pragma once

// These emit the two halves of an OpCopyMemory. Each half gets the memory operands that apply to it.

#include "edit/builder.hpp"

namespace spvopt {

Instruction* loadCopySource(Builder& builder, const Instruction& copy);
Instruction* storeCopyTarget(Builder& builder, const Instruction& copy, Instruction* value);

}  // namespace spvopt

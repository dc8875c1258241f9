#pragma once

#include "spv-run/instrument/edits.hpp"

namespace spvrun {

/// Private variables in which each invocation keeps its accesses out of bounds.
struct Violations {
  Instruction* count;
  Instruction* site;   ///< Of the latest one: a place in the list of sites, counted from 1.
  Instruction* index;  ///< The low word of its index.
};

/// Checks every index that is not a constant within bounds, and appends to `sites` what each check guards.
/// Forming a pointer is no violation; using it is. A bad index becomes zero, so the access itself is safe.
Violations checkBounds(const Shader& shader, std::vector<std::string>& sites);

}  // namespace spvrun

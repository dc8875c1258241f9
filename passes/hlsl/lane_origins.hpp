#pragma once

#include "ir/module.hpp"

namespace spvopt::hlsl {

/// The part of `value` that a path of members names. The outermost member comes first.
struct Part {
  Instruction* value;
  std::vector<std::uint32_t> members;
};

/// Follows a part back through copies, extracts, inserts, constructs, shuffles and constants, to the value
/// that first held all of it.
Part tracePart(Module& module, Part part);

}  // namespace spvopt::hlsl

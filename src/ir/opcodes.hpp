#pragma once

#include "ir/spirv.hpp"

namespace spvopt {

/// Whether an operand of `op` can be a pointer or a function. Searches for the uses of those skip all other
/// instructions, which are most. The ranges hold the conversions of numbers, arithmetic, comparisons and bit
/// operations.
constexpr bool mayTakeAddress(Op op) {
  const bool isArithmetic = (op >= Op::ConvertFToU && op <= Op::QuantizeToF16) ||
                            (op >= Op::SNegate && op <= Op::BitCount && op != Op::Select);
  return !isArithmetic && op != Op::CompositeExtract && op != Op::VectorShuffle && op != Op::Branch &&
         op != Op::BranchConditional;
}

}  // namespace spvopt

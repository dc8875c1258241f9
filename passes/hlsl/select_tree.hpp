#pragma once

#include <functional>

#include "edit/builder.hpp"

namespace spvopt::hlsl {

/// Emits the value that the key with this position stands for.
using EmitChoice = std::function<Instruction*(std::size_t position)>;

/// Emits a balanced tree of selects that finds the integer `index` among `keys`, which rise as unsigned numbers and
/// are not empty. An index that is no key gets some neighbour.
Instruction* selectByKey(Builder& builder, Instruction* index, std::span<const std::uint64_t> keys,
                         const EmitChoice& emit);
/// The same for the keys from 0 to `count` - 1. A constant index emits only its own choice.
Instruction* selectByIndex(Builder& builder, Instruction* index, std::uint32_t count, const EmitChoice& emit);

/// Converts an index of any integer type.
Instruction* toU32(Builder& builder, Instruction* index);

}  // namespace spvopt::hlsl

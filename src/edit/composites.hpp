#pragma once

#include "edit/builder.hpp"

namespace spvopt {

/// Steps back over a few inserts that leave `member` of `composite` alone.
Instruction* skipInserts(Instruction* composite, std::uint32_t member);
/// The value that is known to be a member of `composite`, from the constant, construct or few inserts that made it.
/// Null if there is none.
Instruction* findMember(Module& module, Instruction* composite, std::uint32_t member);
/// The part of `composite` at `path`. Emits an extract only for the steps that findMember() cannot take.
Instruction* extractPath(Builder& builder, Instruction* composite, std::span<const std::uint32_t> path);

}  // namespace spvopt

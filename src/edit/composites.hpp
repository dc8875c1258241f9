#pragma once

#include "edit/builder.hpp"

namespace spvopt {

/// Returns the composite under a bounded chain of inserts into other members than `member`.
Instruction* skipInserts(Instruction* composite, std::uint32_t member);
/// Returns the value of a member of `composite`, if a constant, a construct or a short chain of inserts shows it.
/// Otherwise returns null.
Instruction* findMember(Module& module, Instruction* composite, std::uint32_t member);
/// Returns the part of `composite` at `path`. It emits an extract only for the steps that findMember() cannot take.
Instruction* extractPath(Builder& builder, Instruction* composite, std::span<const std::uint32_t> path);

}  // namespace spvopt

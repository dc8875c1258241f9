// A small part of a module that has most of its faults.
//
// Validating a large input can take many times as long as optimizing it. But its code repeats a few kinds of
// instruction, and whether one is valid seldom depends on more than its kind: the opcode, the literals, the types, and
// the global variables, functions, indices and scopes that it names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace spvopt {

/// Returns the declarations and the control flow of `module`, with each function's first instruction of each kind and
/// the values that these need. Only unused instructions are left out, so a fault of the excerpt is one of the module.
/// Returns nothing if the module cannot be read.
std::optional<std::vector<uint32_t>> excerptOf(std::span<const uint32_t> module);

/// Returns where the instruction at `line` of the excerpt stands in `module`, or nothing if the two differ in more than
/// omissions. Lines count instructions from 1, and line 0 stands for the whole module.
std::optional<size_t> lineInModule(size_t line, std::span<const uint32_t> excerpt, std::span<const uint32_t> module);

}  // namespace spvopt

// Forms that are valid and that lavapipe runs as meant, but that other drivers or translators may not. No run can show
// them, so they are looked for in the code.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace spvopt::fuzz {

/// Describes each fragile form that `output` has and `input` has not. A form is an operation with one of these flaws:
///
/// - Its operands or its result have the other signedness than it implies, or differ in signedness. naga goes by the
///   types and not by the opcode.
/// - It is a subgroup operation in a switch case that several selector values reach. A device may run such a case
///   once for each value.
std::vector<std::string> findNewFragileForms(std::span<const uint32_t> input, std::span<const uint32_t> output);

}  // namespace spvopt::fuzz

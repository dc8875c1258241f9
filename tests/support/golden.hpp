#pragma once

#include <string>

#include "support/modules.hpp"

namespace spvopt::test {

/// The module's functions as text, with ids numbered in order of appearance, so that the text depends neither on the
/// ids that passes happen to pick nor on the version of the disassembler.
std::string goldenText(const Words& words);

/// Checks `text` against the file, or stores it there if SPVOPT_UPDATE_GOLDEN is set.
void checkGolden(const std::string& path, const std::string& text);

}  // namespace spvopt::test

// Flags that come from a file or from the environment. Failures throw Error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spvopt {

/// Splits at blanks, except within quotes. A "#" at the start of a word begins a comment. Errors name `source`.
std::vector<std::string> splitWords(std::string_view text, const std::string& source);

/// Appends `argument`, or the flags in the file if it is -Oconfig=FILE.
void appendExpandingConfig(std::vector<std::string>& arguments, std::string argument);

/// Returns the flags in SPV_OPT_FLAGS.
std::vector<std::string> environmentFlags();

}  // namespace spvopt

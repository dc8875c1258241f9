// The "check" lines of test shaders that look at the disassembly. shaders/README.md describes them.
#pragma once

#include "support/shader_case.hpp"

namespace spvopt::test {

/// Returns, as "key: value", the checks among `directives` that `text` fails. A sequence of ordered checks is followed
/// only to its first failure. Throws if a check is unknown or stands where it has no meaning.
std::vector<std::string> failedChecks(const std::vector<Directive>& directives, const std::string& text);

}  // namespace spvopt::test

#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <string>
#include <vector>

namespace spvopt {

/// Turns the contents of a file into words in the host's byte order. The contents tell which form they have: a binary,
/// assembly or a hex listing. Assembly gets the version in its "; Version:" comment, or else the newest that
/// `environment` has. Throws an Error that says what the file is, if it is none of these.
std::vector<uint32_t> decodeModule(std::string contents, spv_target_env environment);

/// Text as UTF-8 with "\n" at the ends of lines, from the forms that editors and Windows shells save it in.
std::string normalizeText(std::string contents);

}  // namespace spvopt

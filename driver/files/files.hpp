// Whole-file input and output. The path "-" is standard input or output. Failures throw Error and name the path.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace spvopt {

inline constexpr size_t kMaxInputBytes = size_t{256} << 20;

/// The contents of a file, a pipe or a device, which may hold at most kMaxInputBytes.
std::string readFile(const std::string& path);

/// Replaces the file in one step, so that a failure or a kill leaves the old one whole. A symbolic link is followed,
/// and an existing file keeps its permissions. A device, a pipe or an open descriptor such as
/// /dev/stderr is written directly, and loses nothing that it holds.
void writeFile(const std::string& path, std::string_view contents);

}  // namespace spvopt

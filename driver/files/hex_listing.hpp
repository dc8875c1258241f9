#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spvopt {

/// The bytes of a module that is listed as hex bytes or words, bare or as a C array:
///
///     07230203 00010000 ...
///     0x03, 0x02, 0x23, 0x07, ...
///     const uint32_t shader[] = { 0x07230203, 0x00010000, ... };
///
/// Gives nothing if the text is no listing that begins with the magic number, and throws Error if it goes wrong later.
std::optional<std::string> decodeHexListing(std::string_view text);

}  // namespace spvopt

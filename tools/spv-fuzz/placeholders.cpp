#include "spv-fuzz/placeholders.hpp"

#include <algorithm>

namespace spvopt::fuzz {

std::string fillPlaceholders(std::string_view text, const std::function<std::string(std::string_view name)>& fill) {
  std::string result;
  for (size_t at = text.find('$'); at != std::string_view::npos; at = text.find('$')) {
    result += text.substr(0, at);
    const size_t end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1), text.size());
    result += fill(text.substr(at + 1, end - at - 1));
    text.remove_prefix(end);
  }
  return result.append(text);
}

}  // namespace spvopt::fuzz

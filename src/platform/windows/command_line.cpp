#include "platform/windows/command_line.hpp"

#include <algorithm>

namespace spvopt::platform {
namespace {

constexpr std::string_view kBlanks = " \t";

/// Removes one word from the start of `line`. Backslashes are special only before a quote, and never in the program.
std::string takeWord(std::string_view& line, bool isProgram) {
  std::string word;
  bool isQuoted = false;
  while (!line.empty() && (isQuoted || kBlanks.find(line[0]) == kBlanks.npos)) {
    const size_t backslashes = isProgram ? 0 : std::min(line.find_first_not_of('\\'), line.size());
    if (!line.substr(backslashes).starts_with('"')) {
      const size_t length = std::max<size_t>(backslashes, 1);
      word += line.substr(0, length);
      line.remove_prefix(length);
      continue;
    }
    word.append(backslashes / 2, '\\');
    line.remove_prefix(backslashes + 1);
    if (backslashes % 2 == 1) {
      word += '"';
    } else if (isQuoted && !isProgram && line.starts_with('"')) {
      word += '"';
      line.remove_prefix(1);
    } else {
      isQuoted = !isQuoted;
    }
  }
  return word;
}

std::string quoteArgument(const std::string& argument) {
  if (!argument.empty() && argument.find_first_of(" \t\n\v\"") == argument.npos) return argument;
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char c : argument) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

}  // namespace

std::vector<std::string> splitCommandLine(std::string_view line) {
  std::vector<std::string> words{takeWord(line, /*isProgram=*/true)};
  for (size_t start = 0; (start = line.find_first_not_of(kBlanks)) != line.npos;) {
    line.remove_prefix(start);
    words.push_back(takeWord(line, /*isProgram=*/false));
  }
  return words;
}

std::string joinCommandLine(std::span<const std::string> arguments) {
  std::string line = '"' + arguments[0] + '"';
  for (const std::string& argument : arguments.subspan(1)) line += ' ' + quoteArgument(argument);
  return line;
}

}  // namespace spvopt::platform

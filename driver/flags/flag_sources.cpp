#include "driver/flags/flag_sources.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "platform/program.hpp"

namespace spvopt {

std::vector<std::string> splitWords(std::string_view text, const std::string& source) {
  std::vector<std::string> words;
  bool isInWord = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(text[i])) != 0) {
      isInWord = false;
    } else if (text[i] == '#' && !isInWord) {
      i = std::min(text.find('\n', i), text.size());
    } else {
      if (!std::exchange(isInWord, true)) words.emplace_back();
      if (text[i] != '"' && text[i] != '\'') {
        words.back() += text[i];
        continue;
      }
      const size_t close = text.find(text[i], i + 1);
      if (close == text.npos) throw Error("a quote is not closed in " + source);
      words.back() += text.substr(i + 1, close - i - 1);
      i = close;
    }
  }
  return words;
}

void appendExpandingConfig(std::vector<std::string>& arguments, std::string argument) {
  constexpr std::string_view kConfigFlag = "-Oconfig=";
  if (argument == "-Oconfig") throw Error("-Oconfig needs a file, as in -Oconfig=flags.txt");
  if (!argument.starts_with(kConfigFlag)) return arguments.push_back(std::move(argument));
  const std::string path = argument.substr(kConfigFlag.size());
  for (std::string& word : splitWords(normalizeText(readFile(path)), "'" + path + "'")) {
    if (word.starts_with(kConfigFlag)) throw Error("-Oconfig cannot be used inside '" + path + "'");
    arguments.push_back(std::move(word));
  }
}

std::vector<std::string> environmentFlags() {
  std::vector<std::string> flags;
  if (const auto text = platform::environmentVariable("SPV_OPT_FLAGS")) {
    for (std::string& word : splitWords(*text, "SPV_OPT_FLAGS")) appendExpandingConfig(flags, std::move(word));
  }
  return flags;
}

}  // namespace spvopt

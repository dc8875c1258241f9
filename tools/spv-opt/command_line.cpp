#include "command_line.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/flags/flags.hpp"

namespace spvopt {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::string_view kConfigFlag = "-Oconfig=";

/// Splits at blanks, except within quotes. A "#" at the start of a word begins a comment.
Arguments splitWords(std::string_view text, const std::string& source) {
  Arguments words;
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

void appendExpandingConfig(Arguments& arguments, std::string argument) {
  if (argument == "-Oconfig") throw Error("-Oconfig needs a file, as in -Oconfig=flags.txt");
  if (!argument.starts_with(kConfigFlag)) return arguments.push_back(std::move(argument));
  const std::string path = argument.substr(kConfigFlag.size());
  for (std::string& word : splitWords(normalizeText(readFile(path)), "'" + path + "'")) {
    if (word.starts_with(kConfigFlag)) throw Error("-Oconfig cannot be used inside '" + path + "'");
    arguments.push_back(std::move(word));
  }
}

void appendListedInputs(Arguments& inputs, const std::string& listPath) {
  const std::string text = normalizeText(readFile(listPath));
  const size_t oldCount = inputs.size();
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    std::string_view line = std::string_view(text).substr(start, end - start);
    line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (line.size() > 2 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
    if (!line.empty() && !line.starts_with('#')) inputs.emplace_back(line);
  }
  if (inputs.size() == oldCount) throw Error("the list '" + listPath + "' names no input");
}

/// Applies the flags that the library knows, and returns the other arguments.
Arguments applySharedFlags(std::span<const std::string> arguments, Settings& settings) {
  Arguments others;
  while (!arguments.empty()) {
    const size_t count = arguments[0].starts_with('-') ? applyFlag(arguments, settings) : 0;
    if (count == 0) others.push_back(arguments[0]);
    arguments = arguments.subspan(std::max<size_t>(count, 1));
  }
  return others;
}

[[noreturn]] void refuseUnknownFlag(const std::string& argument) {
  Arguments names;
  for (const ToolFlag& flag : toolFlags()) names.insert(names.end(), flag.names.begin(), flag.names.end());
  names.emplace_back("-Oconfig");
  throw Error(describeUnknownFlag(argument, names));
}

}  // namespace

CommandLine parseCommandLine(std::span<char* const> arguments, bool isAlias) {
  const auto endOfFlags = std::find(arguments.begin(), arguments.end(), std::string_view("--"));
  Arguments flags;
  for (const char* argument : std::span(arguments.begin(), endOfFlags)) appendExpandingConfig(flags, argument);
  if (const char* extra = std::getenv("SPV_OPT_FLAGS")) {
    for (std::string& word : splitWords(extra, "SPV_OPT_FLAGS")) appendExpandingConfig(flags, std::move(word));
  }

  CommandLine command;
  if (isAlias) {
    applySharedFlags(Arguments{"-O0", "--assume-aliasing", "--no-copy-to-workgroup"}, command.settings);
    // Callers of spirv-opt name the layouts that their devices have, and get the refusals that they are used to.
    command.settings.allowsAnyBlockLayout = false;
  }
  for (std::string& argument : parseToolOptions(applySharedFlags(flags, command.settings), command.tool)) {
    if (argument.size() > 1 && argument.starts_with('-')) refuseUnknownFlag(argument);
    if (argument.starts_with('@')) {
      appendListedInputs(command.inputs, argument.substr(1));
    } else {
      command.inputs.push_back(std::move(argument));
    }
  }
  if (endOfFlags != arguments.end()) command.inputs.insert(command.inputs.end(), endOfFlags + 1, arguments.end());
  return command;
}

}  // namespace spvopt

#include "command_line.hpp"

#include <algorithm>
#include <utility>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/flags/flag_sources.hpp"
#include "driver/flags/flags.hpp"

namespace spvopt {
namespace {

using Arguments = std::vector<std::string>;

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

CommandLine parseCommandLine(std::span<const std::string> arguments, bool isAlias) {
  const auto endOfFlags = std::find(arguments.begin(), arguments.end(), std::string_view("--"));
  Arguments flags;
  for (const std::string& argument : std::span(arguments.begin(), endOfFlags)) appendExpandingConfig(flags, argument);
  for (std::string& flag : environmentFlags()) flags.push_back(std::move(flag));

  CommandLine command;
  if (isAlias) command.settings = aliasSettings();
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

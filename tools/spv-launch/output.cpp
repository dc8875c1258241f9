#include "output.hpp"

#include <algorithm>
#include <cstdio>

#include "driver/error.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "driver/stand_in.hpp"
#include "driver/words.hpp"

namespace spvopt::launch {
namespace {

constexpr std::string_view kListedMagic = "0x07230203";
/// Both compilers pad every word to this width, and put a bare comma between the words of a line.
constexpr size_t kListedWidth = kListedMagic.size();

std::string relist(std::string_view listing, const std::vector<uint32_t>& words) {
  // The name of an array stands before its brace, and may hold anything.
  const size_t brace = listing.find('{');
  const size_t first = listing.find(kListedMagic, brace == listing.npos ? 0 : brace);
  const size_t lineEnd = listing.find_first_of("\r\n", first);
  const size_t secondLine = listing.find("0x", lineEnd);
  if (secondLine == listing.npos)
    throw Error("the compiler wrote its module in a form that the launcher does not know");
  const size_t wordsPerLine = std::max<size_t>((lineEnd - first) / (kListedWidth + 1), 1);
  const std::string_view lineBreak = listing.substr(lineEnd, secondLine - lineEnd);

  std::string text(listing.substr(0, first));
  for (size_t i = 0; i < words.size(); ++i) {
    if (i != 0) text.append(",").append(i % wordsPerLine == 0 ? lineBreak : "");
    char number[kListedWidth + 1];
    std::snprintf(number, sizeof number, "0x%08x", words[i]);
    text += number;
  }
  return text.append(listing.substr(std::min(listing.rfind("0x") + kListedWidth, listing.size())));
}

}  // namespace

void printMessage(std::string_view severity, std::string_view text) {
  const std::string line = std::string("spv-launch: ").append(severity).append(": ").append(text) + "\n";
  std::fputs(line.c_str(), stderr);
}

Settings settingsFor(const std::vector<std::string>& flags) {
  Settings settings = parseFlags(flags, aliasSettings());
  applyEnvironmentFlags(settings);
  return settings;
}

std::vector<uint32_t> optimizeOutput(const std::string& output, const std::string& name, const Settings& settings) {
  try {
    Outcome outcome = optimizeModule(decodeModule(output, settings.validator.environment), settings);
    printDetails(outcome);
    for (const std::string& warning : outcome.warnings) printMessage("warning", (name + ": ").append(warning));
    return std::move(outcome.words);
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
}

std::string encodeLike(std::string_view output, const std::vector<uint32_t>& words) {
  const std::string_view binary = asBytes(words);
  return output.starts_with(binary.substr(0, sizeof(uint32_t))) ? std::string(binary) : relist(output, words);
}

}  // namespace spvopt::launch

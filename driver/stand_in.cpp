#include "driver/stand_in.hpp"

#include <cstdio>

#include "driver/error.hpp"
#include "driver/flags/flag_sources.hpp"
#include "driver/flags/flags.hpp"

namespace spvopt {
namespace {

void printText(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

void applyEnvironmentFlags(Settings& settings) {
  std::vector<std::string> flags = environmentFlags();
  if (std::erase(flags, "--time-report") != 0) settings.timePasses = true;
  if (std::erase(flags, "--print-all") != 0) settings.printModule = printText;
  try {
    settings = parseFlags(flags, std::move(settings));
  } catch (const Error& error) {
    throw Error(std::string("SPV_OPT_FLAGS: ") + error.what());
  }
}

void printDetails(const Outcome& outcome) {
  for (const std::string& remark : formatRemarks(outcome.remarks)) printText(remark + "\n");
  if (!outcome.times.empty()) printText(formatTimes(outcome.times));
}

}  // namespace spvopt

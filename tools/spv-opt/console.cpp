#include "console.hpp"

#include <cstdio>
#include <system_error>

#include "driver/pass_manager/pass_sequence.hpp"
#include "platform/file.hpp"

namespace spvopt {

void printToStderr(std::string_view text) {
  try {
    platform::writeToStream(platform::Stream::Error, text);
  } catch (const std::system_error&) {
    // There is nowhere to report this, and the exit status still tells how the run went.
  }
}

void Console::print(std::string_view severity, std::string_view file, std::string_view text) const {
  std::string line;
  if (!severity.empty()) line.append(severity).append(": ");
  if (!file.empty()) {
    line.append(file).append(": ");
  } else if (isAlias_ && !severity.empty() && !text.starts_with("line ")) {
    line += "line 0: ";
  }
  printToStderr(line.append(text).append("\n"));
}

void Console::printMessages(const Job& job, bool isBatch) const {
  const std::string_view file = isBatch ? job.input : std::string_view();
  if (showsRemarks_) {
    for (const std::string& remark : formatRemarks(job.remarks)) print({}, file, remark);
  }
  for (const std::string& warning : job.warnings) print("warning", file, warning);
  if (!job.error.empty()) print("error", file, job.error);
}

void printStats(std::span<const Job> jobs) {
  ModuleSize before;
  ModuleSize after;
  for (const Job& job : jobs) {
    before += job.before;
    after += job.after;
  }
  std::fprintf(stderr, "%-16s %10s %10s\n", "", "before", "after");
  for (const auto& [name, count] : kModuleSizeFields) {
    std::fprintf(stderr, "%-16s %10zu %10zu\n", name, before.*count, after.*count);
  }
  // Windows may buffer standard error, which printToStderr() would then overtake.
  std::fflush(stderr);
}

void printTimeReport(std::span<const Job> jobs) {
  std::vector<PassTime> times;
  for (const Job& job : jobs) {
    for (const PassTime& time : job.times) addTime(times, time);
  }
  printToStderr(formatTimes(times));
}

}  // namespace spvopt

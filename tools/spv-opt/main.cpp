#include <algorithm>
#include <span>

#include "batch.hpp"
#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "help.hpp"
#include "platform/program.hpp"
#include "report.hpp"

namespace spvopt {
namespace {

/// Returns whether every module was written.
bool optimizeAll(const CommandLine& command, const Console& console) {
  const ToolOptions& tool = command.tool;
  std::vector<Job> jobs = planJobs(command);
  if (std::ranges::count(jobs, tool.report, &Job::output) + std::ranges::count(jobs, tool.report, &Job::input) != 0 &&
      (tool.report != "-" || tool.output == "-")) {
    throw Error("the report would take the place of the module '" + tool.report + "'");
  }

  if (tool.outputFolder.empty()) {
    runJob(jobs[0], command);
    console.printMessages(jobs[0], /*isBatch=*/false);
  } else {
    runBatch(jobs, command, console);
  }

  const size_t successes = std::ranges::count_if(jobs, [](const Job& job) { return job.error.empty(); });
  if (tool.timeReport && successes != 0) printTimeReport(jobs);
  if (tool.stats && successes != 0) printStats(jobs);
  if (!tool.report.empty()) writeFile(tool.report, makeReport(jobs));
  return successes == jobs.size();
}

/// Has the library gather what the tool's options will show.
void requestDetails(CommandLine& command, Console& console) {
  Settings& settings = command.settings;
  const bool hasReport = !command.tool.report.empty();
  if (settings.passOptions.wantRemarks) console.showRemarks();
  settings.passOptions.wantRemarks |= hasReport;
  settings.timePasses = command.tool.timeReport || hasReport;
  if (command.tool.printAll) settings.printModule = printToStderr;
}

bool runTool(CommandLine command, Console& console) {
  if (command.tool.help) {
    writeFile("-", helpText());
  } else if (command.tool.version) {
    writeFile("-", versionText());
  } else if (command.tool.listPasses) {
    writeFile("-", passList());
  } else {
    requestDetails(command, console);
    return optimizeAll(command, console);
  }
  return true;
}

}  // namespace
}  // namespace spvopt

int main(int argc, char** argv) {
  const std::vector<std::string> arguments = spvopt::platform::startProgram(argc, argv);
  const bool isAlias = spvopt::platform::commandName(arguments[0]) == "spirv-opt";
  spvopt::Console console(isAlias);
  try {
    return spvopt::runTool(spvopt::parseCommandLine(std::span(arguments).subspan(1), isAlias), console) ? 0 : 1;
  } catch (const std::bad_alloc&) {
    console.printError("out of memory");
  } catch (const std::exception& error) {
    console.printError(error.what());
  }
  return 1;
}

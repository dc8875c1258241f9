#pragma once

#include <string>
#include <vector>

#include "analysis/entry_points.hpp"
#include "command_line.hpp"
#include "driver/pass_manager/pass_times.hpp"
#include "driver/words.hpp"

namespace spvopt {

/// A module that --split-entry-points wrote.
struct WrittenPart {
  EntryPointId entryPoint;
  std::string output;
  ModuleSize size;
};

/// One module to optimize and, once that has been tried, how it went.
struct Job {
  std::string input;
  /// For a module that is split, the paths of its parts derive from this one.
  std::string output;
  bool isSplit = false;
  std::vector<WrittenPart> parts;

  /// Empty unless the job failed.
  std::string error;
  std::vector<std::string> warnings;
  std::vector<Remark> remarks;
  std::vector<PassTime> times;
  /// Only measured for --stats and --report.
  ModuleSize before;
  ModuleSize after;
};

/// Pairs each input with its output, in a fixed order. Throws Error if two would get in each other's way.
std::vector<Job> planJobs(const CommandLine& command);

/// Reads, optimizes and writes one module. A failure goes into the job.
void runJob(Job& job, const CommandLine& command);

}  // namespace spvopt

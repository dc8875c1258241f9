// What the tool says on standard error.
#pragma once

#include <span>
#include <string_view>

#include "jobs.hpp"

namespace spvopt {

void printToStderr(std::string_view text);

class Console {
 public:
  /// Under the alias every message has the form "error: line N: text", which callers of spirv-opt parse.
  explicit Console(bool isAlias) : isAlias_(isAlias) {}

  void showRemarks() { showsRemarks_ = true; }

  void printError(std::string_view text) const { print("error", {}, text); }

  /// Prints the job's error, warnings and remarks. In a batch, each names the input.
  void printMessages(const Job& job, bool isBatch) const;

 private:
  void print(std::string_view severity, std::string_view file, std::string_view text) const;

  bool isAlias_;
  bool showsRemarks_ = false;
};

// Both sum over the jobs that succeeded.
void printStats(std::span<const Job> jobs);
void printTimeReport(std::span<const Job> jobs);

}  // namespace spvopt

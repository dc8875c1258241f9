#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spvopt {

/// All the runs of one pass, or of a stage such as reading.
struct PassTime {
  std::string_view pass;
  double seconds = 0;
  unsigned runs = 0;
  unsigned changes = 0;
};

/// Adds `time` to the entry of its pass. Passes stay in the order of their first run.
void addTime(std::vector<PassTime>& times, const PassTime& time);

/// Returns a table with a row for each entry, and the total.
std::string formatTimes(const std::vector<PassTime>& times);

/// Measures wall-clock time from its construction.
class Stopwatch {
 public:
  double seconds() const { return now() - start_; }

 private:
  static double now();

  double start_ = now();
};

}  // namespace spvopt

#include "driver/pass_manager/pass_times.hpp"

#include <chrono>
#include <cstdio>

namespace spvopt {

void addTime(std::vector<PassTime>& times, const PassTime& time) {
  for (PassTime& total : times) {
    if (total.pass != time.pass) continue;
    total.seconds += time.seconds;
    total.runs += time.runs;
    total.changes += time.changes;
    return;
  }
  times.push_back(time);
}

std::string formatTimes(const std::vector<PassTime>& times) {
  double total = 0;
  for (const PassTime& time : times) total += time.seconds;
  std::string table;
  const auto addRow = [&](const char* format, auto... cells) {
    char row[160];
    std::snprintf(row, sizeof row, format, cells...);
    table += row;
  };
  addRow("%-36s %10s %6s %8s %8s\n", "pass", "ms", "share", "runs", "changes");
  for (const PassTime& time : times) {
    addRow("%-36s %10.3f %5.1f%% %8u %8u\n", std::string(time.pass).c_str(), 1e3 * time.seconds,
           100 * time.seconds / total, time.runs, time.changes);
  }
  addRow("%-36s %10.3f\n", "total", 1e3 * total);
  return table;
}

double Stopwatch::now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace spvopt

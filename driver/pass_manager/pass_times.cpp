#include "driver/pass_manager/pass_times.hpp"

#include <chrono>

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

double Stopwatch::now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace spvopt

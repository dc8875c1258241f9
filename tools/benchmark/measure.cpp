// spvopt-measure COMMAND...: runs the command and prints its wall-clock seconds, CPU seconds and peak KiB.
//
// A child's peak memory starts from that of the process that forked it, so the benchmark's Python cannot measure it.

#include <chrono>
#include <cinttypes>
#include <cstdio>

#include "platform/fork/resource_usage.hpp"

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: spvopt-measure COMMAND...\n", stderr);
    return 2;
  }
  const auto start = std::chrono::steady_clock::now();
  const auto usage = spvopt::platform::runForResourceUsage(argv + 1);
  if (!usage) {
    std::perror("spvopt-measure");
    return 2;
  }
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  std::printf("%.6f %.6f %" PRId64 "\n", wall.count(), usage->cpuSeconds, usage->peakKibibytes);
  return usage->status;
}

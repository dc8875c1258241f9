#include "platform/fork/resource_usage.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "platform/posix/wait_status.hpp"

namespace spvopt::platform {
namespace {

#ifdef __APPLE__
constexpr int64_t kMemoryUnitsPerKibibyte = 1024;
#else
constexpr int64_t kMemoryUnitsPerKibibyte = 1;
#endif

double secondsOf(const timeval& time) { return time.tv_sec + time.tv_usec / 1e6; }

}  // namespace

std::optional<ResourceUsage> runForResourceUsage(char* const* argv) {
  const pid_t child = ::fork();
  if (child == 0) {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    ::execvp(argv[0], argv);
    std::perror(argv[0]);
    ::_exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || ::wait4(child, &status, 0, &usage) < 0) return std::nullopt;
  return ResourceUsage{.status = shellStatus(status),
                       .cpuSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime),
                       .peakKibibytes = usage.ru_maxrss / kMemoryUnitsPerKibibyte};
}

}  // namespace spvopt::platform

// Only Linux can send a signal at the moment when a file is made.
#ifdef __linux__
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "driver/sample.hpp"
#include "support/paths.hpp"

namespace spvopt::test {
namespace {

/// Runs spv-opt on the folder "many", and has the kernel send it `signal` as soon as it makes a file in "out". Returns
/// the wait status.
int runInterrupted(const Sandbox& sandbox, int signal, void (*disposition)(int), const char* threads) {
  const std::string tool = buildPath("spv-opt");
  const std::string inputs = sandbox.path("many");
  const std::string outputs = sandbox.path("out");
  const pid_t child = ::fork();
  if (child == 0) {
    std::signal(signal, disposition);
    const int folder = ::open(outputs.c_str(), O_RDONLY);
    if (::fcntl(folder, F_SETSIG, signal) == 0 && ::fcntl(folder, F_NOTIFY, DN_CREATE) == 0) {
      ::execl(tool.c_str(), "spv-opt", inputs.c_str(), "--out-dir", outputs.c_str(), threads, nullptr);
    }
    ::_exit(127);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return status;
}

TEST_CASE_METHOD(SampleSandbox, "a signal ends the tool, and leaves no temporary file", "[cli]") {
  for (int copy = 0; copy < 200; ++copy) write("many/" + std::to_string(copy) + ".spv", read("in.spv"));
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    for (const char* threads : {"-j1", "-j8"}) {
      succeed("rm -rf out; mkdir out");
      const int status = runInterrupted(*this, signal, SIG_DFL, threads);
      CHECK((WIFSIGNALED(status) && WTERMSIG(status) == signal));
      CHECK(countLines(succeed("ls -A out").out, "tmp") == 0);
    }
  }
  // This is how nohup starts a program.
  CHECK(runInterrupted(*this, SIGHUP, SIG_IGN, "-j1") == 0);
}

}  // namespace
}  // namespace spvopt::test
#endif

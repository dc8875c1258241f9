#include "batch.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>

#include "platform/file.hpp"
#include "platform/memory.hpp"

namespace spvopt {
namespace {

class Batch {
 public:
  Batch(std::span<Job> jobs, const CommandLine& command, const Console& console)
      : jobs_(jobs), command_(command), console_(console), isDone_(jobs.size()) {}

  /// Each thread calls it, and takes jobs until none is left.
  void work() {
    for (size_t index = nextJob_++; index < jobs_.size(); index = nextJob_++) {
      runJob(jobs_[index], command_);
      finish(index);
    }
  }

 private:
  void finish(size_t index) {
    const std::lock_guard lock(mutex_);
    isDone_[index] = true;
    ++doneCount_;
    if (showsProgress_) printToStderr("\r\x1B[K");
    for (; nextToPrint_ < jobs_.size() && isDone_[nextToPrint_]; ++nextToPrint_) {
      console_.printMessages(jobs_[nextToPrint_], /*isBatch=*/true);
    }
    if (showsProgress_ && doneCount_ < jobs_.size()) {
      printToStderr(std::to_string(doneCount_) + " of " + std::to_string(jobs_.size()) + " modules");
    }
  }

  std::span<Job> jobs_;
  const CommandLine& command_;
  const Console& console_;
  const bool showsProgress_ = platform::isTerminal(platform::Stream::Error) && !command_.tool.printAll;
  std::atomic<size_t> nextJob_ = 0;

  /// Guards standard error and the members below.
  std::mutex mutex_;
  std::vector<bool> isDone_;
  size_t doneCount_ = 0;
  size_t nextToPrint_ = 0;
};

size_t threadCount(const ToolOptions& tool) {
  if (tool.printAll) return 1;
  const size_t wanted = tool.threads != 0 ? tool.threads : std::thread::hardware_concurrency();
  // Each thread reserves addresses for its stack and its heap, which under `ulimit -v` could leave none for the work.
  constexpr uint64_t kAddressesPerThread = uint64_t{256} << 20;
  return std::min<uint64_t>(wanted, platform::addressSpaceLimit() / kAddressesPerThread);
}

void printSummary(std::span<const Job> jobs) {
  const size_t failures = std::ranges::count_if(jobs, [](const Job& job) { return !job.error.empty(); });
  if (failures == 0 && !platform::isTerminal(platform::Stream::Error)) return;
  printToStderr(std::to_string(jobs.size() - failures) + " of " + std::to_string(jobs.size()) + " modules optimized, " +
                std::to_string(failures) + " failed\n");
}

}  // namespace

void runBatch(std::span<Job> jobs, const CommandLine& command, const Console& console) {
  platform::keepFreedMemory();
  Batch batch(jobs, command, console);
  std::vector<std::thread> helpers;
  const size_t threads = std::min(threadCount(command.tool), jobs.size());
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back([&] { batch.work(); });
  } catch (const std::system_error&) {
    // The system allows no more threads, so those that started share the work.
  }
  batch.work();
  for (std::thread& helper : helpers) helper.join();
  printSummary(jobs);
}

}  // namespace spvopt

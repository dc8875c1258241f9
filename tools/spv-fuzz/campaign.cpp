#include "spv-fuzz/campaign.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <span>

#include "driver/error.hpp"

namespace spvopt::fuzz {
namespace {

/// The driver keeps some memory for every shader that it has compiled, so workers are replaced now and then.
constexpr unsigned kTrialsPerWorker = 500;

struct TraitCount {
  std::array<char, 64> name;
  uint64_t programs;
};

/// Written by one worker at a time, and read by the parent once that has ended.
struct Desk {
  uint64_t seed;
  Stage stage;
  uint64_t same;
  uint64_t failed;
  std::array<TraitCount, 128> traits;

  void count(std::string_view trait) {
    for (TraitCount& entry : traits) {
      if (entry.programs == 0) trait.copy(entry.name.data(), entry.name.size() - 1);
      if (trait != entry.name.data()) continue;
      ++entry.programs;
      return;
    }
  }
};

/// Zeroed memory that stays shared with child processes.
template <class T>
class Shared {
 public:
  explicit Shared(size_t count) {
    void* memory = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw Error("out of memory");
    items = {static_cast<T*>(memory), count};
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(items.data(), items.size_bytes()); }

  std::span<T> items;
};

class Supervisor {
 public:
  explicit Supervisor(const Campaign& campaign) : campaign_(campaign), desks_(campaign.jobs) {}

  Summary run() {
    for (Desk& desk : desks_.items) start(desk);
    while (!workers_.empty()) {
      int status = 0;
      const pid_t ended = wait(&status);
      if (ended < 0) throw Error(std::string("cannot wait for a worker: ") + std::strerror(errno));
      auto worker = workers_.extract(ended);
      if (!worker) continue;
      Desk& desk = *worker.mapped();
      if (status != 0) fail(desk, describeDeath(status));
      // Whatever kept this worker from starting would stop the next one too.
      if (desk.stage != Stage::Start && started() < campaign_.count) start(desk);
    }
    return summarize();
  }

 private:
  std::atomic<uint64_t>& started() { return started_.items[0]; }

  void start(Desk& desk) {
    desk.stage = Stage::Start;
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) throw Error(std::string("cannot start a worker: ") + std::strerror(errno));
    if (child == 0) {
      work(desk);
      _exit(0);
    }
    workers_[child] = &desk;
  }

  void work(Desk& desk) {
    try {
      Trials trials(campaign_.trial);
      uint64_t index = 0;
      for (unsigned n = 0; n < kTrialsPerWorker && (index = started()++) < campaign_.count; ++n) {
        desk.seed = campaign_.firstSeed + index;
        alarm(campaign_.timeoutSeconds);
        tryOne(trials, desk);
      }
    } catch (const std::exception& error) {
      fail(desk, error.what());
    }
  }

  void tryOne(Trials& trials, Desk& desk) const {
    try {
      for (const std::string& trait : trials.run(desk.seed, desk.stage)) desk.count(trait);
      ++desk.same;
    } catch (const std::exception& error) {
      fail(desk, error.what());
    }
  }

  static std::string describeDeath(int status) {
    if (!WIFSIGNALED(status)) return "exit status " + std::to_string(WEXITSTATUS(status));
    return WTERMSIG(status) == SIGALRM ? "hang" : std::string("crash: ") + strsignal(WTERMSIG(status));
  }

  void fail(Desk& desk, const std::string& reason) const {
    ++desk.failed;
    std::string text = std::string(describe(desk.stage)) + ": " + reason;
    if (desk.stage != Stage::Start) {
      text = "seed " + std::to_string(desk.seed) + ": " + text + "\n  see " + campaign_.trial.stem(desk.seed) + ".*";
    }
    std::puts(text.c_str());
    std::fflush(stdout);
  }

  Summary summarize() const {
    Summary summary;
    for (const Desk& desk : desks_.items) {
      summary.same += desk.same;
      summary.failed += desk.failed;
      for (const TraitCount& entry : desk.traits) {
        if (entry.programs > 0) summary.traits[entry.name.data()] += entry.programs;
      }
    }
    return summary;
  }

  const Campaign& campaign_;
  Shared<std::atomic<uint64_t>> started_{1};
  Shared<Desk> desks_;
  std::map<pid_t, Desk*> workers_;
};

}  // namespace

Summary runCampaign(const Campaign& campaign) { return Supervisor(campaign).run(); }

}  // namespace spvopt::fuzz

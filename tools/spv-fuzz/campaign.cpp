#include "spv-fuzz/campaign.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <map>

#include "platform/fork/child.hpp"
#include "platform/fork/shared_array.hpp"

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

class Supervisor {
 public:
  explicit Supervisor(const Campaign& campaign) : campaign_(campaign), desks_(campaign.jobs) {}

  Summary run() {
    for (Desk& desk : desks_.items) start(desk);
    while (!workers_.empty()) {
      const platform::ChildEnd end = platform::waitForAnyChild();
      auto worker = workers_.extract(end.child);
      if (!worker) continue;
      Desk& desk = *worker.mapped();
      if (!end.succeeded()) fail(desk, describeDeath(end));
      // Whatever kept this worker from starting would stop the next one too.
      if (desk.stage != Stage::Start && started() < campaign_.count) start(desk);
    }
    return summarize();
  }

 private:
  std::atomic<uint64_t>& started() { return started_.items[0]; }

  void start(Desk& desk) {
    desk.stage = Stage::Start;
    workers_[platform::forkChild([&] { work(desk); })] = &desk;
  }

  void work(Desk& desk) {
    try {
      Trials trials(campaign_.trial);
      uint64_t index = 0;
      for (unsigned n = 0; n < kTrialsPerWorker && (index = started()++) < campaign_.count; ++n) {
        desk.seed = campaign_.firstSeed + index;
        platform::setTimeLimit(campaign_.timeoutSeconds);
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

  static std::string describeDeath(const platform::ChildEnd& end) {
    using Cause = platform::ChildEnd::Cause;
    if (end.cause == Cause::Exit) return "exit status " + std::to_string(end.exitStatus);
    return end.cause == Cause::TimeLimit ? "hang" : "crash: " + end.signal;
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
  platform::SharedArray<std::atomic<uint64_t>> started_{1};
  platform::SharedArray<Desk> desks_;
  std::map<platform::ChildId, Desk*> workers_;
};

}  // namespace

Summary runCampaign(const Campaign& campaign) { return Supervisor(campaign).run(); }

}  // namespace spvopt::fuzz

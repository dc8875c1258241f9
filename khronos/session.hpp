#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "khronos/stages.hpp"

namespace spvopt::khronos {

/// The state and the work of one spvtools::Optimizer. Failures go to the consumer, and are not thrown.
class Session {
 public:
  explicit Session(spv_target_env target) : environment(target) {}

  void add(PassToken&& token);
  /// Returns false if neither we nor the real library take the flag.
  bool addFlag(const std::string& flag, bool preservesInterface);

  /// The names last as long as this object.
  std::vector<const char*> passNames();

  /// As in SPIRV-Tools, a run uses up the registered passes unless its input is refused, and `input` may lie in
  /// `output`, which a failure leaves as it was.
  bool run(std::span<const uint32_t> input, std::vector<uint32_t>& output, spv_const_optimizer_options options);

  spv_target_env environment;
  spvtools::MessageConsumer consumer;
  Streams streams;
  bool validatesAfterAll = false;

 private:
  bool runStages(std::vector<uint32_t>& words, spv_const_optimizer_options options);
  std::vector<Stage> takeStages();
  void keepStages(std::vector<Stage> stages);
  bool runStage(Stage& stage, std::vector<uint32_t>& words, const Settings& settings, std::span<const Step> lastSteps,
                bool isFirst) const;
  void runOurStage(std::vector<uint32_t>& words, Settings settings) const;
  void report(spv_message_level_t level, const std::string& message) const;

  /// Run() and GetPassNames() are const to the caller, who may therefore share them between threads.
  std::mutex mutex_;
  std::vector<Registration> registrations_;
  /// The stages of a run whose input was refused. They come before those of later registrations.
  std::vector<Stage> keptStages_;
  std::set<std::string> names_;
};

}  // namespace spvopt::khronos

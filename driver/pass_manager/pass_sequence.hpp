#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "driver/pass_manager/pass_manager.hpp"
#include "driver/settings.hpp"

namespace spvopt {

struct Outcome {
  std::vector<uint32_t> words;
  std::vector<std::string> warnings;
  std::vector<Remark> remarks;
  /// See PassContext::illegalForms.
  std::vector<std::string> illegalForms;
  /// Empty unless Settings::timePasses is set.
  std::vector<PassTime> times;
};

/// As "file:line:column: note: message".
std::vector<std::string> formatRemarks(std::span<const Remark> remarks);

class PassSequence;

class SequenceObserver {
 public:
  /// `pass` names the pass, and the function if it ran on one. Returns whether the sequence should go on.
  virtual bool afterPass(const std::string& pass, PassSequence& sequence) = 0;

 protected:
  ~SequenceObserver() = default;
};

/// Takes one module through the steps of the settings. Our passes work on the IR and forwarded ones on words, so the
/// module is read and written wherever the two kinds meet.
class PassSequence final : PassObserver {
 public:
  /// `observer` may be null.
  PassSequence(std::span<const uint32_t> input, const Settings& settings, SequenceObserver* observer);
  ~PassSequence();

  /// Call it once. Exceptions of the reader and the passes come through.
  Outcome run();

  /// The module as it is now.
  std::vector<uint32_t> snapshot();

  /// What was at work when run() threw.
  std::string_view stage() const { return passes_.runningPass().value_or(stage_); }
  /// These two stages only check the module, so a failure in them points to the input.
  bool isReading() const;
  bool isCheckingFlow() const;

 private:
  void afterPass(std::string_view pass, const Function* function) override;
  void runSteps(std::span<const Step> steps);
  void prepare();
  void runNative(const Step& step);
  void runForwarded(std::span<const Step> steps);
  void checkIdBound() const;
  void read();
  void write();
  void recordTime(std::string_view stage, const Stopwatch& stopwatch);

  const Settings& settings_;
  SequenceObserver* observer_;
  Outcome outcome_;
  PassContext context_;
  PassManager passes_;
  std::string_view stage_;

  /// The module is in `module_` if that is set, and otherwise in `words_`: the input, or `outcome_.words`.
  std::unique_ptr<Module> module_;
  std::span<const uint32_t> words_;
  bool isPreparedForPasses_ = false;
  bool hasFunctionVariants_ = false;
  /// Whether -O or -Os has run.
  bool isOptimized_ = false;
};

}  // namespace spvopt

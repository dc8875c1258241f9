#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/settings.hpp"
#include "spv-fuzz/family.hpp"
#include "spv-fuzz/glsl_compiler.hpp"
#include "spv-run/device.hpp"

namespace spvopt::fuzz {

/// How far a trial has come, and so who is to blame if it fails.
enum class Stage : uint8_t { Start, Compile, RunOriginal, Optimize, RunOptimized };

std::string_view describe(Stage stage);

struct TrialSettings {
  const Family* family = nullptr;
  Settings optimizer;
  std::string folder;
  /// Keeps the files of programs that pass, too.
  bool keepFiles = false;

  /// The path of a seed's files, without their extensions.
  std::string stem(uint64_t seed) const {
    return folder + '/' + std::string(family->name) + '-' + std::to_string(seed);
  }
};

/// Most seeds are compiled for Vulkan 1.2 without debug information, and the others in the other ways.
CompileOptions compileOptionsFor(const Program& program, uint64_t seed);

/// Runs programs before and after optimization on one device.
class Trials {
 public:
  explicit Trials(const TrialSettings& settings) : settings_(settings) {}

  /// Returns the program's traits for the summary, such as "changed by --unroll". On a failure it throws. Each file is
  /// written before the step that reads it and removed after a success, so even a crash leaves them behind.
  std::vector<std::string> run(uint64_t seed, Stage& stage);

 private:
  const TrialSettings& settings_;
  spvrun::Device device_;
};

}  // namespace spvopt::fuzz

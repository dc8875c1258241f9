// The C++ interface of spv-opt. It never prints or exits, and any number of threads may call it at once.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "spvopt/export.h"
#include "spvopt/promotion.hpp"

namespace spvopt {

struct Options {
  /// Pass, option and validation flags, as on the command line: {"-Os", "--target-env=vulkan1.2"}.
  /// With no pass flag, the default pipeline runs.
  std::vector<std::string> flags;
  /// Its bindings add to those of --promote-bindings.
  promotion::Options promotion;
};

struct Result {
  /// The optimized module in the host's byte order; empty after a failure.
  std::vector<uint32_t> words;
  /// Why it failed; empty after a success.
  std::string error;
  std::vector<std::string> warnings;
  /// What the passes did or left undone, if the flags hold --remarks.
  std::vector<std::string> remarks;

  explicit operator bool() const { return error.empty(); }
};

/// Optimizes a module of either byte order and validates the result. Failures are returned, not thrown.
[[nodiscard]] SPVOPT_API Result optimize(std::span<const uint32_t> words, const Options& options = {});

/// Like optimize() with --next-stage, but takes that stage from memory.
[[nodiscard]] SPVOPT_API Result optimizeForNextStage(std::span<const uint32_t> words,
                                                     std::span<const uint32_t> nextStage, const Options& options = {});

/// Returns each entry point as NAME@STAGE, such as "main@frag", which --entry-point takes. A module that cannot be read
/// has none, and optimize() tells why.
[[nodiscard]] SPVOPT_API std::vector<std::string> listEntryPoints(std::span<const uint32_t> words);

/// The version of the library, as "major.minor.patch".
SPVOPT_API const char* version();

}  // namespace spvopt

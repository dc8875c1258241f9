#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "spv-fuzz/trial.hpp"

namespace spvopt::fuzz {

struct Campaign {
  TrialSettings trial;
  uint64_t firstSeed = 1;
  uint64_t count = 100;
  unsigned jobs = 1;
  /// For one program. A driver or a pass that takes longer is taken to hang.
  unsigned timeoutSeconds = 60;
};

struct Summary {
  uint64_t same = 0;
  uint64_t failed = 0;
  /// How many programs have each trait that Trials::run() reports.
  std::map<std::string, uint64_t> traits;
};

/// Tries each seed, in worker processes so that a crash or a hang ends only one trial. Prints each failure.
Summary runCampaign(const Campaign& campaign);

}  // namespace spvopt::fuzz

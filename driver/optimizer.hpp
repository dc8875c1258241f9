#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/entry_points.hpp"
#include "driver/pass_manager/pass_sequence.hpp"

namespace spvopt {

/// Optimizes a module of either byte order and validates the result. Every failure is thrown as an Error.
///
/// The validator takes most of a run, so by default it sees only the output. When something goes wrong the input is
/// validated too: a fault there is the user's to mend, and anything else is ours and is traced to a pass. Without a
/// target environment, the output must also be valid for each Vulkan that the input is valid for.
Outcome optimizeModule(std::span<const uint32_t> input, const Settings& settings);

struct SplitOutcome {
  struct Part {
    size_t position;
    Outcome outcome;
  };

  /// All the entry points of the input, under their old and their new names.
  std::vector<EntryPointId> original;
  std::vector<EntryPointId> renamed;
  /// There is one for each entry point that the flags keep, at its position in those lists.
  std::vector<Part> parts;
};

/// Makes of each entry point what optimizeModule() would if it were the only one kept. If one fails, all do.
SplitOutcome splitModule(std::span<const uint32_t> input, const Settings& settings);

}  // namespace spvopt

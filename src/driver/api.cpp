#include "driver/flags.hpp"
#include "driver/optimizer.hpp"
#include "spvopt/spvopt.hpp"

namespace spvopt {

Result optimize(std::span<const uint32_t> words, const Options& options) {
  try {
    const Settings settings = parseFlags(options.flags);
    Outcome outcome = optimizeModule(words, settings);
    return {.words = std::move(outcome.words),
            .warnings = std::move(outcome.warnings),
            .remarks = formatRemarks(outcome.remarks)};
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

const char* version() { return SPVOPT_VERSION; }

}  // namespace spvopt

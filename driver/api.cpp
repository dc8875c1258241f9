#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "spvopt/spvopt.hpp"

namespace spvopt {
namespace {

void addPromotionOptions(PassOptions& passOptions, promotion::Options given) {
  if (const auto& fromFlags = passOptions.promotion) {
    given.bindings.insert(given.bindings.end(), fromFlags->bindings.begin(), fromFlags->bindings.end());
  }
  passOptions.promotion = std::make_shared<promotion::Options>(std::move(given));
}

}  // namespace

Result optimize(std::span<const uint32_t> words, const Options& options) {
  try {
    Settings settings = parseFlags(options.flags);
    addPromotionOptions(settings.passOptions, options.promotion);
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

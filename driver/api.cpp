#include <optional>

#include "binary/reader.hpp"
#include "driver/entry_points/next_stage.hpp"
#include "driver/error.hpp"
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

void addNextStage(PassOptions& passOptions, std::span<const uint32_t> words) {
  if (passOptions.nextStage) throw Error("the next stage is given twice: in memory, and by --next-stage");
  try {
    passOptions.nextStage = analyzeNextStage(words);
  } catch (const Error& error) {
    throw Error(std::string("the next stage: ") + error.what());
  }
}

Result optimizeWith(std::span<const uint32_t> words, std::optional<std::span<const uint32_t>> nextStage,
                    const Options& options) {
  try {
    Settings settings = parseFlags(options.flags);
    addPromotionOptions(settings.passOptions, options.promotion);
    if (nextStage) addNextStage(settings.passOptions, *nextStage);
    Outcome outcome = optimizeModule(words, settings);
    return {.words = std::move(outcome.words),
            .warnings = std::move(outcome.warnings),
            .remarks = formatRemarks(outcome.remarks)};
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

}  // namespace

Result optimize(std::span<const uint32_t> words, const Options& options) {
  return optimizeWith(words, std::nullopt, options);
}

Result optimizeForNextStage(std::span<const uint32_t> words, std::span<const uint32_t> nextStage,
                            const Options& options) {
  return optimizeWith(words, nextStage, options);
}

std::vector<std::string> listEntryPoints(std::span<const uint32_t> words) {
  try {
    std::vector<std::string> names;
    for (const EntryPointId& entryPoint : entryPointIds(*readModule(words))) names.push_back(entryPoint.text());
    return names;
  } catch (const MalformedModule&) {
    return {};
  }
}

const char* version() { return SPVOPT_VERSION; }

}  // namespace spvopt

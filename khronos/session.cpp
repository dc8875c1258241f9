#include "khronos/session.hpp"

#include <charconv>
#include <utility>

#include "driver/error.hpp"
#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "driver/stand_in.hpp"
#include "khronos/caller_options.hpp"
#include "khronos/real_library.hpp"

namespace spvopt::khronos {
namespace {

bool mayRemoveInputs(const std::string& flag) {
  return flag == "-O" || flag == "-Os" || flag == "--legalize-hlsl" || flag == "--eliminate-dead-code-aggressive";
}

}  // namespace

void Session::add(PassToken&& token) {
  if (const PassRequest* request = requestOf(token)) {
    registrations_.emplace_back(*request);
  } else {
    lastRealOptimizer(registrations_, consumer).add(std::move(token));
  }
}

bool Session::addFlag(const std::string& flag, bool preservesInterface) {
  try {
    PassRequest request{flag};
    if (mayRemoveInputs(flag)) request.preservesInterface = preservesInterface;
    if (!runsOurPasses(flag) && !RealOptimizer(consumer).add(request)) return false;
    registrations_.emplace_back(std::move(request));
    return true;
  } catch (const std::exception& error) {
    report(SPV_MSG_ERROR, error.what());
    return false;
  }
}

std::vector<const char*> Session::passNames() {
  const std::lock_guard lock(mutex_);
  std::vector<const char*> names;
  for (const Registration& registration : registrations_) {
    if (const auto* request = std::get_if<PassRequest>(&registration)) {
      const std::string flag = request->flag.substr(0, request->flag.find('='));
      names.push_back(names_.insert(flag.empty() ? "null" : flag.substr(flag.find_first_not_of('-'))).first->c_str());
    } else {
      for (const char* name : std::get<std::unique_ptr<RealOptimizer>>(registration)->passNames()) {
        names.push_back(name);
      }
    }
  }
  return names;
}

bool Session::run(std::span<const uint32_t> input, std::vector<uint32_t>& output, spv_const_optimizer_options options) {
  try {
    std::vector<uint32_t> words(input.begin(), input.end());
    if (!runStages(words, options)) return false;
    output = std::move(words);
    return true;
  } catch (const std::exception& error) {
    report(SPV_MSG_ERROR, error.what());
    return false;
  }
}

bool Session::runStages(std::vector<uint32_t>& words, spv_const_optimizer_options options) {
  refuseMixedVersions();
  Settings settings = aliasSettings();
  settings.validator.environment = environment;
  settings.hasTargetEnvironment = true;
  settings.validateAfterAll = validatesAfterAll;
  if (options != nullptr) applyCallerOptions(options, settings);
  applyEnvironmentFlags(settings);
  // The passes and the choice of entry points in SPV_OPT_FLAGS apply once, after the caller's passes.
  const std::vector<Step> lastSteps = std::exchange(*settings.steps, {});
  const EntryPointFlags entryPoints = std::exchange(settings.entryPoints, {.next = settings.entryPoints.next});
  const bool hasLastWork = !lastSteps.empty() || !entryPoints.kept.empty() || !entryPoints.renames.empty();

  std::vector<Stage> stages = takeStages();
  const bool endsWithOurs = !stages.empty() && std::holds_alternative<OurStage>(stages.back());
  if (stages.empty() || (hasLastWork && !endsWithOurs)) stages.emplace_back(OurStage());

  for (Stage& stage : stages) {
    const bool isFirst = &stage == &stages.front();
    const bool isLast = &stage == &stages.back();
    if (isLast) settings.entryPoints = entryPoints;
    if (!runStage(stage, words, settings, std::span(lastSteps).first(isLast ? lastSteps.size() : 0), isFirst)) {
      if (isFirst) keepStages(std::move(stages));
      return false;
    }
    settings.validateInput = false;
  }
  return true;
}

std::vector<Stage> Session::takeStages() {
  const std::lock_guard lock(mutex_);
  std::vector<Stage> stages = std::exchange(keptStages_, {});
  for (Stage& stage : planStages(std::exchange(registrations_, {}), consumer)) stages.push_back(std::move(stage));
  return stages;
}

void Session::keepStages(std::vector<Stage> stages) {
  const std::lock_guard lock(mutex_);
  keptStages_ = std::move(stages);
}

bool Session::runStage(Stage& stage, std::vector<uint32_t>& words, const Settings& settings,
                       std::span<const Step> lastSteps, bool isFirst) const {
  const auto* ours = std::get_if<OurStage>(&stage);
  // A stage of ours has validated its own output, and SPIRV-Tools does not check between its passes.
  if (!ours)
    return std::get<std::unique_ptr<RealOptimizer>>(stage)->run(words, settings, streams,
                                                                isFirst && !settings.skipValidation);

  Settings own = parseFlags(ours->flags, settings);
  own.passOptions.preserveInterface |= ours->preservesInterface.value_or(false);
  own.steps->insert(own.steps->end(), lastSteps.begin(), lastSteps.end());
  try {
    runOurStage(words, std::move(own));
    return true;
  } catch (const Error& error) {
    report(SPV_MSG_ERROR, error.what());
    return false;
  }
}

void Session::runOurStage(std::vector<uint32_t>& words, Settings settings) const {
  const bool printsTimes = settings.timePasses;
  settings.timePasses |= streams.times != nullptr;
  if (streams.modules) settings.printModule = [&](std::string_view text) { *streams.modules << text; };
  Outcome outcome = [&] {
    // A forwarded pass in SPV_OPT_FLAGS goes through the plugin, which must get a real Optimizer.
    const RealLibraryScope scope;
    return optimizeModule(words, settings);
  }();
  if (streams.times) *streams.times << formatTimes(outcome.times);
  if (!printsTimes) outcome.times.clear();
  printDetails(outcome);
  for (const std::string& warning : outcome.warnings) report(SPV_MSG_WARNING, warning);
  words = std::move(outcome.words);
}

void Session::report(spv_message_level_t level, const std::string& message) const {
  if (!consumer) return;
  // Our messages begin with the number of the faulty instruction, which a consumer takes as the position.
  constexpr std::string_view kLine = "line ";
  spv_position_t position{};
  const char* text = message.c_str();
  if (message.starts_with(kLine)) {
    const char* end = std::from_chars(text + kLine.size(), text + message.size(), position.index).ptr;
    if (std::string_view(end).starts_with(": ")) text = end + 2;
  }
  consumer(level, "spv-opt", position, text);
}

}  // namespace spvopt::khronos

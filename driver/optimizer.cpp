#include "driver/optimizer.hpp"

#include <algorithm>
#include <functional>
#include <new>
#include <set>

#include "binary/reader.hpp"
#include "driver/blame.hpp"
#include "driver/entry_points/next_stage.hpp"
#include "driver/entry_points/selection.hpp"
#include "driver/error.hpp"
#include "driver/validator/validation_rules.hpp"
#include "driver/words.hpp"

namespace spvopt {
namespace {

ValidatorSettings strictestRulesKept(std::span<const uint32_t> input, const Settings& settings) {
  for (const ValidatorSettings& rules : vulkanRules(settings, input)) {
    if (isValid(input, rules)) return rules;
  }
  return requiredRules(settings);
}

/// Serves --print-all and --validate-after-all.
class Inspector final : public SequenceObserver {
 public:
  Inspector(std::span<const uint32_t> input, const Settings& settings)
      : input_(input), settings_(settings), previous_(input.begin(), input.end()) {
    if (settings.validateAfterAll) {
      rules_ = strictestRulesKept(input, settings);
      wasValid_ = isValid(input, rules_);
    }
    print("before the first pass");
  }

  bool afterPass(const std::string& pass, PassSequence& sequence) override {
    std::vector<uint32_t> words = sequence.snapshot();
    if (words == previous_) return true;
    previous_ = std::move(words);
    print("after " + pass);
    if (settings_.validateAfterAll) {
      // Passes may yet make an invalid input valid, as mem2reg does with locals that hold pointers.
      const std::optional<std::string> fault = findFault(previous_, rules_);
      const Pass* row = findPass(pass);
      if (fault && wasValid_ && !(row && row->then == Then::Legalize)) {
        checkSpecialization(input_, settings_, rules_);
        throw Error("internal error: the module is invalid after " + pass + ": " + *fault);
      }
      wasValid_ = !fault;
    }
    return true;
  }

 private:
  void print(const std::string& when) const {
    if (settings_.printModule) settings_.printModule("; IR " + when + "\n" + disassemble(previous_) + "\n");
  }

  std::span<const uint32_t> input_;
  const Settings& settings_;
  std::vector<uint32_t> previous_;
  ValidatorSettings rules_;
  bool wasValid_ = false;
};

Outcome runPasses(std::span<const uint32_t> input, const Settings& settings) {
  std::optional<Inspector> inspector;
  if (settings.printModule || settings.validateAfterAll) inspector.emplace(input, settings);
  PassSequence sequence(input, settings, inspector ? &*inspector : nullptr);
  try {
    return sequence.run();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const PassError& refusal) {
    throw Error(refusal.what());
  } catch (const std::exception& failure) {
    blameFailure(failure, sequence, input, settings);
  }
}

/// Throws if legalization has left forms behind, and the output breaks `rules`.
void refuseIllegalForms(const Outcome& outcome, const ValidatorSettings& rules) {
  const std::optional<std::string> fault =
      outcome.illegalForms.empty() ? std::nullopt : findFault(outcome.words, rules);
  if (!fault) return;
  std::string message;
  for (const std::string& form : outcome.illegalForms) message += form + "\n";
  throw Error(message + "note: the validator says: " + *fault);
}

/// An output must keep the required rules, and those of Vulkan unless its input breaks them too.
void checkOutput(Outcome& outcome, std::span<const uint32_t> input, const Settings& settings) {
  const auto keeps = [&](const ValidatorSettings& rules) {
    const Stopwatch stopwatch;
    const bool valid = isValid(outcome.words, rules);
    if (settings.timePasses) addTime(outcome.times, {"validate", stopwatch.seconds(), 1});
    return valid;
  };
  const std::vector<ValidatorSettings> vulkan = vulkanRules(settings, outcome.words);
  if (!vulkan.empty() && keeps(vulkan.front())) return;

  if (const ValidatorSettings required = requiredRules(settings); !keeps(required)) {
    refuseIllegalForms(outcome, required);
    if (const auto fault = findExpectedFault(input, inputRules(settings))) refuseInput(input, *fault);
    if (settings.legalizesHlsl && !isValid(input, required))
      throw Error("cannot legalize: the output would be invalid: " + *findFault(outcome.words, required));
    blameInvalidOutput(outcome.words, required, input, settings);
  }
  if (vulkan.empty()) return;
  // The last rules allow offsets that vary. Those before them are the newest Vulkan's without optional features.
  if (settings.legalizesHlsl) refuseIllegalForms(outcome, vulkan.end()[-2]);

  // An input that breaks the most lenient rules that its output breaks also breaks all the stricter ones.
  auto broken = vulkan.end() - 1;
  if (keeps(*broken)) broken = std::find_if(vulkan.begin() + 1, broken, keeps) - 1;
  if (!findExpectedFault(input, *broken)) blameInvalidOutput(outcome.words, *broken, input, settings);
}

Outcome optimizeAndCheck(std::span<const uint32_t> input, const Settings& settings) {
  if (settings.validateInput && !settings.skipValidation) {
    if (const std::optional<std::string> fault = findFault(input, inputRules(settings))) refuseInput(input, *fault);
  }
  Outcome outcome = runPasses(input, settings);
  if (!settings.skipValidation) {
    checkOutput(outcome, input, settings);
  } else if (settings.legalizesHlsl) {
    outcome.warnings.insert(outcome.warnings.end(), outcome.illegalForms.begin(), outcome.illegalForms.end());
  }
  return outcome;
}

/// Damage that shows without the grammar rules out that the module is only newer.
std::optional<std::string> findNewerWord(std::span<const uint32_t> input) {
  return isCutOff(input) || !hasWholeInstructions(input) ? std::nullopt : findUnknownWord(input);
}

std::string describeNewer(const std::string& unknownWord) {
  return unknownWord + ": the module may be newer than SPIRV-Tools " + spvSoftwareVersionString();
}

Outcome passThroughOrRefuse(std::span<const uint32_t> input, const std::string& unknownWord, const Settings& settings) {
  const std::string cause = describeNewer(unknownWord);
  if (!settings.passesNewerThrough) throw Error(cause + "\nnote: --pass-through-newer writes such a module unchanged");
  return {.words = {input.begin(), input.end()},
          .warnings = {cause + ", so it is written unchanged: no pass ran, and it is not validated"}};
}

Outcome optimizeWhole(std::span<const uint32_t> input, const Settings& settings) {
  try {
    return optimizeAndCheck(input, settings);
  } catch (const Error&) {
    const std::optional<std::string> unknownWord = findNewerWord(input);
    if (!unknownWord) throw;
    return passThroughOrRefuse(input, *unknownWord, settings);
  }
}

void refuseIfInvalid(std::span<const uint32_t> input, const Settings& settings) {
  if (settings.skipValidation) return;
  if (const auto fault = findExpectedFault(input, inputRules(settings))) refuseInput(input, *fault);
}

/// Calls `work` with the selection of entry points. The slices that it takes stand in for the input from then on.
template <class Work>
auto withSelection(std::span<const uint32_t> input, const Settings& settings, Work work) {
  if (settings.validateInput) refuseIfInvalid(input, settings);
  try {
    EntryPointSelection selection(input, settings);
    return work(selection);
  } catch (const MalformedModule& failure) {
    if (const std::optional<std::string> unknownWord = findNewerWord(input)) throw Error(describeNewer(*unknownWord));
    refuseIfInvalid(input, settings);
    refuseInput(input, std::string("malformed module: ") + failure.what());
  }
}

Outcome optimizeSlice(std::span<const uint32_t> slice, std::span<const uint32_t> input, const Settings& settings) {
  try {
    return optimizeAndCheck(slice, settings);
  } catch (const Error& error) {
    // A line of the slice means nothing to the user, so the fault is found again in the input.
    if (!std::string_view(error.what()).starts_with("line ")) throw;
    refuseIfInvalid(input, settings);
    throw Error(std::string("internal error: the module is invalid after entry points were taken out of it: ") +
                error.what());
  }
}

Outcome optimizeKept(std::span<const uint32_t> input, const Settings& settings) {
  if (settings.entryPoints.kept.empty() && settings.entryPoints.renames.empty()) return optimizeWhole(input, settings);
  return optimizeSlice(withSelection(input, settings, std::mem_fn(&EntryPointSelection::takeAll)), input, settings);
}

/// A part no longer shows which other stages its module had, so those that feed the next stage are found beforehand.
std::set<ExecutionModel> findFeedingStages(const EntryPointSelection& selection, const Settings& settings) {
  if (!settings.passOptions.nextStage) return {};
  std::vector<EntryPointId> kept;
  for (const size_t position : selection.kept()) kept.push_back(selection.renamed()[position]);
  try {
    return stagesFeeding(*settings.passOptions.nextStage, kept);
  } catch (const PassError& refusal) {
    throw Error(refusal.what());
  }
}

SplitOutcome optimizeEach(std::span<const uint32_t> input, const Settings& settings) {
  return withSelection(input, settings, [&](EntryPointSelection& selection) {
    const std::set<ExecutionModel> feeding = findFeedingStages(selection, settings);
    Settings withoutNextStage = settings;
    withoutNextStage.passOptions.nextStage = nullptr;
    SplitOutcome split{selection.original(), selection.renamed()};
    selection.takeEach([&](size_t position, std::span<const uint32_t> slice) {
      const EntryPointId& entryPoint = split.original[position];
      try {
        const Settings& own = feeding.contains(entryPoint.stage) ? settings : withoutNextStage;
        split.parts.push_back({position, optimizeSlice(slice, input, own)});
      } catch (const Error& error) {
        throw Error(error.what() + ("\nnote: " + entryPoint.text() + " failed, so no entry point is written"));
      }
    });
    return split;
  });
}

/// Calls `work` with the input in the host's byte order, and with only the chosen entry points in the next stage.
template <class Work>
auto normalizeAndRun(std::span<const uint32_t> input, const Settings& settings, Work work) {
  try {
    std::vector<uint32_t> swapped;
    if (hasForeignByteOrder(input)) {
      swapped.assign(input.begin(), input.end());
      swapByteOrder(swapped);
      input = swapped;
    }
    if (settings.entryPoints.next.empty()) return work(input, settings);
    if (!settings.passOptions.nextStage) throw Error("--next-stage-entry-point needs --next-stage");
    Settings narrowed = settings;
    narrowed.passOptions.nextStage = narrowNextStage(*settings.passOptions.nextStage, settings.entryPoints.next);
    return work(input, narrowed);
  } catch (const std::bad_alloc&) {
    throw Error("out of memory");
  }
}

}  // namespace

Outcome optimizeModule(std::span<const uint32_t> input, const Settings& settings) {
  return normalizeAndRun(input, settings, optimizeKept);
}

SplitOutcome splitModule(std::span<const uint32_t> input, const Settings& settings) {
  return normalizeAndRun(input, settings, optimizeEach);
}

}  // namespace spvopt

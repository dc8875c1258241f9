#include "driver/optimizer.hpp"

#include <algorithm>
#include <new>

#include "binary/reader.hpp"
#include "driver/blame.hpp"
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
      if (fault && wasValid_) {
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
    if (const std::optional<std::string> fault = findExpectedFault(input, required)) refuseInput(input, *fault);
    blameInvalidOutput(outcome.words, required, input, settings);
  }
  if (vulkan.empty()) return;

  // An input that breaks the most lenient rules that its output breaks also breaks all the stricter ones.
  auto broken = vulkan.end() - 1;
  if (keeps(*broken)) broken = std::find_if(vulkan.begin() + 1, broken, keeps) - 1;
  if (!findExpectedFault(input, *broken)) blameInvalidOutput(outcome.words, *broken, input, settings);
}

Outcome optimizeAndCheck(std::span<const uint32_t> input, const Settings& settings) {
  if (settings.validateInput && !settings.skipValidation) {
    if (const std::optional<std::string> fault = findFault(input, requiredRules(settings))) refuseInput(input, *fault);
  }
  Outcome outcome = runPasses(input, settings);
  if (!settings.skipValidation) checkOutput(outcome, input, settings);
  return outcome;
}

Outcome passThroughOrRefuse(std::span<const uint32_t> input, const std::string& unknownWord, const Settings& settings) {
  const std::string cause = unknownWord + ": the module may be newer than SPIRV-Tools " + spvSoftwareVersionString();
  if (!settings.passesNewerThrough) throw Error(cause + "\nnote: --pass-through-newer writes such a module unchanged");
  return {.words = {input.begin(), input.end()},
          .warnings = {cause + ", so it is written unchanged: no pass ran, and it is not validated"}};
}

Outcome optimizeHostOrder(std::span<const uint32_t> input, const Settings& settings) {
  try {
    return optimizeAndCheck(input, settings);
  } catch (const Error&) {
    // Damage that shows without the grammar rules out that the module is only newer.
    if (isCutOff(input) || !hasWholeInstructions(input)) throw;
    const std::optional<std::string> unknownWord = findUnknownWord(input);
    if (!unknownWord) throw;
    return passThroughOrRefuse(input, *unknownWord, settings);
  }
}

}  // namespace

Outcome optimizeModule(std::span<const uint32_t> input, const Settings& settings) {
  try {
    if (!hasForeignByteOrder(input)) return optimizeHostOrder(input, settings);
    std::vector<uint32_t> swapped(input.begin(), input.end());
    swapByteOrder(swapped);
    return optimizeHostOrder(swapped, settings);
  } catch (const std::bad_alloc&) {
    throw Error("out of memory");
  }
}

}  // namespace spvopt

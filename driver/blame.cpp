#include "driver/blame.hpp"

#include "driver/error.hpp"
#include "driver/validator/excerpt.hpp"
#include "driver/validator/validation_rules.hpp"
#include "driver/words.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// The validator's check of dominance is quadratic, and from this size on it can take longer than all our passes.
bool isSlowToValidate(std::span<const uint32_t> module) {
  constexpr size_t kMaxQuickBytes = size_t{32} << 10;
  return module.size_bytes() > kMaxQuickBytes;
}

std::optional<Fault> findFaultInExcerpt(std::span<const uint32_t> module, const ValidatorSettings& rules) {
  const std::optional<std::vector<uint32_t>> excerpt = excerptOf(module);
  std::optional<Fault> fault = excerpt ? diagnose(*excerpt, rules) : std::nullopt;
  if (!fault || !fault->line) return fault;
  fault->line = lineInModule(*fault->line, *excerpt, module);
  return fault->line ? fault : std::nullopt;
}

[[noreturn]] void throwInternalError(const std::string& what) {
  throw Error("internal error: " + what + "\nThe input is valid, so this is a bug in spv-opt.");
}

bool specializes(const Step& step) {
  return step.pass && (step.pass->function == PassFunction(setSpecConstantDefaults) ||
                       step.pass->function == PassFunction(freezeSpecConstants));
}

/// Ends a sequence after a number of passes.
struct PassLimit final : SequenceObserver {
  explicit PassLimit(size_t passes) : limit(passes) {}

  bool afterPass(const std::string& pass, PassSequence& /*sequence*/) override {
    lastPass = pass;
    return ++count < limit;
  }

  size_t limit;
  size_t count = 0;
  std::string lastPass = "reading and writing it";
};

/// Bisects for a pass that turns a valid module into an invalid one. There are runs of each pass for each function, so
/// validating after all of them would take quadratic time.
std::string findBreakingPass(std::span<const uint32_t> input, const Settings& settings,
                             const ValidatorSettings& rules) {
  PassLimit invalid(SIZE_MAX);
  PassSequence(input, settings, &invalid).run();
  for (size_t validCount = 0; invalid.count - validCount > 1;) {
    PassLimit middle((validCount + invalid.count) / 2);
    if (isValid(PassSequence(input, settings, &middle).run().words, rules)) {
      validCount = middle.limit;
    } else {
      invalid = middle;
    }
  }
  return invalid.lastPass;
}

}  // namespace

std::optional<std::string> findExpectedFault(std::span<const uint32_t> module, const ValidatorSettings& rules) {
  std::optional<Fault> fault = isSlowToValidate(module) ? findFaultInExcerpt(module, rules) : std::nullopt;
  if (!fault) fault = diagnose(module, rules);
  return fault ? std::optional(fault->message()) : std::nullopt;
}

void refuseInput(std::span<const uint32_t> input, const std::string& fault, const std::string& note) {
  if (isCutOff(input)) throw Error(fault + "\nnote: the module is cut off");
  throw Error(note.empty() ? fault : fault + "\nnote: " + note);
}

void checkSpecialization(std::span<const uint32_t> input, Settings settings, const ValidatorSettings& rules) {
  if (!settings.steps) return;
  std::erase_if(*settings.steps, [](const Step& step) { return !specializes(step); });
  if (settings.steps->empty()) return;
  std::optional<std::string> fault;
  try {
    fault = findExpectedFault(PassSequence(input, settings, nullptr).run().words, rules);
  } catch (const MalformedModule&) {
    // Those steps failed themselves, which the caller reports as our fault.
    return;
  }
  if (fault) throw Error("the values of the specialization constants make the module invalid: " + *fault);
}

void blameFailure(const std::exception& failure, const PassSequence& sequence, std::span<const uint32_t> input,
                  const Settings& settings) {
  const std::string what = std::string(sequence.stage()) + " failed: " + failure.what();
  // After our check of dominance, the validator would only take long to say the same.
  if (settings.skipValidation || (sequence.isCheckingFlow() && isSlowToValidate(input))) {
    throw Error((isCutOff(input) ? "the module is cut off: " : "malformed module: ") + what);
  }
  const ValidatorSettings rules = inputRules(settings);
  if (const std::optional<std::string> fault = findExpectedFault(input, rules)) refuseInput(input, *fault, what);
  if (sequence.isReading() || sequence.isCheckingFlow()) {
    throw Error("malformed module: " + what + "\nnote: the validator overlooks this. If the module does keep the " +
                "rules of SPIR-V, this is a bug in spv-opt.");
  }
  checkSpecialization(input, settings, rules);
  throwInternalError(what);
}

void blameInvalidOutput(std::span<const uint32_t> output, const ValidatorSettings& rules,
                        std::span<const uint32_t> input, const Settings& settings) {
  checkSpecialization(input, settings, rules);
  throwInternalError("the module is invalid after " + findBreakingPass(input, settings, rules) + ": " +
                     findExpectedFault(output, rules).value_or(""));
}

}  // namespace spvopt

#include "driver/optimizer.hpp"

#include <new>

#include "driver/error.hpp"
#include "driver/words.hpp"
#include "ir/error.hpp"

namespace spvopt {
namespace {

[[noreturn]] void throwInternalError(const std::string& what) {
  throw Error("internal error: " + what + "\nThe input is valid, so this is a bug in spv-opt.");
}

/// Throws the fault of the input, if it has one. `note` is our own account of it.
void checkInput(std::span<const uint32_t> input, const Settings& settings, const std::string& note = {}) {
  const std::optional<std::string> fault = findFault(input, settings.validator);
  if (!fault) return;
  if (isCutOff(input)) throw Error(*fault + "\nnote: the module is cut off");
  throw Error(note.empty() ? *fault : *fault + "\nnote: " + note);
}

/// Serves --print-all and --validate-after-all.
class Inspector final : public SequenceObserver {
 public:
  Inspector(std::span<const uint32_t> input, const Settings& settings)
      : settings_(settings),
        previous_(input.begin(), input.end()),
        wasValid_(settings.validateAfterAll && isValid(input, settings.validator)) {
    print("before the first pass");
  }

  bool afterPass(const std::string& pass, PassSequence& sequence) override {
    std::vector<uint32_t> words = sequence.snapshot();
    if (words == previous_) return true;
    previous_ = std::move(words);
    print("after " + pass);
    if (settings_.validateAfterAll) {
      // Passes may yet make an invalid input valid, as mem2reg does with locals that hold pointers.
      const std::optional<std::string> fault = findFault(previous_, settings_.validator);
      if (fault && wasValid_) throw Error("internal error: the module is invalid after " + pass + ": " + *fault);
      wasValid_ = !fault;
    }
    return true;
  }

 private:
  void print(const std::string& when) const {
    if (settings_.printModule) settings_.printModule("; IR " + when + "\n" + disassemble(previous_) + "\n");
  }

  const Settings& settings_;
  std::vector<uint32_t> previous_;
  bool wasValid_;
};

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
std::string findBreakingPass(std::span<const uint32_t> input, const Settings& settings) {
  PassLimit invalid(SIZE_MAX);
  PassSequence(input, settings, &invalid).run();
  for (size_t validCount = 0; invalid.count - validCount > 1;) {
    PassLimit middle((validCount + invalid.count) / 2);
    if (isValid(PassSequence(input, settings, &middle).run().words, settings.validator)) {
      validCount = middle.limit;
    } else {
      invalid = middle;
    }
  }
  return invalid.lastPass;
}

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
    const std::string what = std::string(sequence.stage()) + " failed: " + failure.what();
    if (settings.skipValidation)
      throw Error((isCutOff(input) ? "the module is cut off: " : "malformed module: ") + what);
    checkInput(input, settings, what);
    if (sequence.isCheckingInput()) {
      throw Error("malformed module: " + what + "\nnote: the validator overlooks this. If the module does keep the " +
                  "rules of SPIR-V, this is a bug in spv-opt.");
    }
    throwInternalError(what);
  }
}

void checkOutput(Outcome& outcome, std::span<const uint32_t> input, const Settings& settings) {
  const Stopwatch stopwatch;
  if (const std::optional<std::string> fault = findFault(outcome.words, settings.validator)) {
    checkInput(input, settings);
    throwInternalError("the module is invalid after " + findBreakingPass(input, settings) + ": " + *fault);
  }
  if (settings.timePasses) addTime(outcome.times, {"validate", stopwatch.seconds(), 1});
}

Outcome optimizeHostOrder(std::span<const uint32_t> input, const Settings& settings) {
  if (settings.validateInput && !settings.skipValidation) checkInput(input, settings);
  Outcome outcome = runPasses(input, settings);
  if (!settings.skipValidation) checkOutput(outcome, input, settings);
  return outcome;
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

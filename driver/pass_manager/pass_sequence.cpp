#include "driver/pass_manager/pass_sequence.hpp"

#include <algorithm>
#include <utility>

#include "analysis/flow_check.hpp"
#include "binary/reader.hpp"
#include "binary/writer.hpp"
#include "driver/error.hpp"
#include "driver/pass_manager/forwarded_passes.hpp"
#include "driver/pass_manager/function_variants.hpp"
#include "driver/pass_manager/pipeline.hpp"
#include "driver/validator/validation_rules.hpp"
#include "driver/words.hpp"
#include "edit/pass_hooks.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Unwinds a pipeline when the observer ends the sequence.
struct SequenceEnded {};

#ifdef NDEBUG
constexpr bool kHasAssertions = false;
#else
constexpr bool kHasAssertions = true;
#endif

constexpr std::string_view kReading = "reading";
constexpr std::string_view kCheckingFlow = "checking the control flow";

/// What --next-stage runs where no -O or -Os has done its work.
constexpr std::string_view kNextStagePasses[] = {"--remove-unread-outputs", "--dead-lanes", "--remove-unread-stores",
                                                 "--remove-dead-globals"};

ValidatorSettings lenient(const ValidatorSettings& settings) {
  return {.relaxations = {spvValidatorOptionsSetBeforeHlslLegalization, spvValidatorOptionsSetRelaxLogicalPointer,
                          spvValidatorOptionsSetRelaxStoreStruct, spvValidatorOptionsSetSkipBlockLayout},
          .limits = settings.limits};
}

bool optimizes(const Pass& pass) {
  return pass.function == PassFunction(optimizeForSpeed) || pass.function == PassFunction(optimizeForSize);
}

bool strips(const Pass& pass) {
  return pass.function == PassFunction(stripDebug) || pass.function == PassFunction(stripNonSemantic);
}

}  // namespace

std::vector<std::string> formatRemarks(std::span<const Remark> remarks) {
  std::vector<std::string> lines;
  for (const Remark& remark : remarks) lines.push_back(remark.place + ": note: " + remark.message);
  return lines;
}

PassSequence::PassSequence(std::span<const uint32_t> input, const Settings& settings, SequenceObserver* observer)
    : settings_(settings),
      observer_(observer),
      passes_(context_, observer ? this : nullptr, settings.timePasses ? &outcome_.times : nullptr),
      words_(input) {
  if (settings.verifyEach || kHasAssertions) passes_.verifyEach();
}

PassSequence::~PassSequence() = default;

Outcome PassSequence::run() {
  // Reading comes first whatever the steps are, since it checks the structure of the input.
  read();
  try {
    if (settings_.steps) {
      runSteps(*settings_.steps);
    } else {
      runNative({findPass("-O")});
    }
    if (settings_.passOptions.nextStage && !isOptimized_) {
      for (const std::string_view flag : kNextStagePasses) runNative({findPass(flag)});
    }
    write();
    checkIdBound();
  } catch (const SequenceEnded&) {
    write();
  }
  outcome_.remarks = std::move(context_.remarks);
  outcome_.illegalForms = std::move(context_.illegalForms);
  outcome_.warnings = std::move(context_.warnings);
  return std::move(outcome_);
}

bool PassSequence::isReading() const { return stage_ == kReading; }
bool PassSequence::isCheckingFlow() const { return stage_ == kCheckingFlow; }

void PassSequence::runSteps(std::span<const Step> steps) {
  while (!steps.empty()) {
    const size_t forwardedCount = std::ranges::find_if(steps, &Step::pass) - steps.begin();
    if (forwardedCount == 0) {
      runNative(steps[0]);
    } else {
      runForwarded(steps.first(forwardedCount));
    }
    steps = steps.subspan(std::max<size_t>(forwardedCount, 1));
  }
}

void PassSequence::prepare() {
  read();
  if (std::exchange(isPreparedForPasses_, true)) return;
  const Stopwatch stopwatch;
  stage_ = kCheckingFlow;
  for (const Function* function : module_->functions()) {
    if (function->hasBody()) checkFlow(*function);
  }
  stage_ = "preparing for the passes";
  prepareForPasses(*module_);
  hasFunctionVariants_ = hasFunctionVariants(*module_);
  recordTime("prepare", stopwatch);
}

void PassSequence::runNative(const Step& step) {
  prepare();
  const Pass& pass = *step.pass;
  if (hasFunctionVariants_ && !keepsVariantsApart(pass)) {
    context_.warnings.push_back(std::string(pass.flag) + " did not run: the module holds several variants " +
                                "(SPV_INTEL_function_variants), so specialize it first");
    return;
  }
  PassOptions& options = context_.options = settings_.passOptions;
  if (step.keepsInterface) options.preserveBindings = options.preserveInterface = options.preserveSpecConstants = true;
  stage_ = pass.flag;
  passes_.leaveOut(optimizes(pass) ? settings_.disabledPasses : std::span<const Pass* const>());
  passes_.run(pass, step.argument, *module_);

  isOptimized_ |= optimizes(pass);
  if (isOptimized_ && strips(pass)) {
    // The optimization had to keep the constants and types that only the stripped instructions used.
    passes_.leaveOut(settings_.disabledPasses);
    passes_.run(removeDeadGlobals, *module_);
  }
}

void PassSequence::runForwarded(std::span<const Step> steps) {
  write();
  stage_ = "a forwarded pass";
  // SPIRV-Tools' passes may crash on an invalid module, so --skip-validation only makes this check lenient.
  const ValidatorSettings rules = inputRules(settings_);
  if (const auto fault = findFault(words_, settings_.skipValidation ? lenient(rules) : rules)) {
    throw std::runtime_error(*fault);
  }
  std::vector<std::string> flags;
  for (const Step& step : steps) flags.push_back(step.argument);
  const Stopwatch stopwatch;
  words_ = outcome_.words = forwardToSpirvTools(words_, flags, settings_, context_.warnings);
  recordTime("forwarded", stopwatch);

  std::string name = "SPIRV-Tools'";
  for (const std::string& flag : flags) name += " " + flag;
  afterPass(name, nullptr);
}

void PassSequence::checkIdBound() const {
  if (idBound(words_) <= settings_.maxIdBound) return;
  throw Error("the module needs an id bound of " + std::to_string(idBound(words_)) + ", but --max-id-bound is " +
              std::to_string(settings_.maxIdBound));
}

void PassSequence::read() {
  if (module_) return;
  stage_ = kReading;
  const Stopwatch stopwatch;
  module_ = readModule(words_);
  isPreparedForPasses_ = false;
  recordTime("read", stopwatch);
}

/// Frees the IR, so that its memory and the validator's do not add up.
void PassSequence::write() {
  if (!module_) return;
  stage_ = "writing";
  const Stopwatch stopwatch;
  words_ = outcome_.words = snapshot();
  if (isPreparedForPasses_ && idBound(words_) > settings_.maxIdBound) {
    module_->header.compactIds = true;
    words_ = outcome_.words = writeModule(*module_);
  }
  module_.reset();
  recordTime("write", stopwatch);
}

std::vector<uint32_t> PassSequence::snapshot() {
  if (!module_) return {words_.begin(), words_.end()};
  if (isPreparedForPasses_) prepareForWriting(*module_);
  return writeModule(*module_);
}

void PassSequence::afterPass(std::string_view pass, const Function* function) {
  if (observer_ == nullptr) return;
  std::string name(pass);
  if (function != nullptr) name += " on function " + describeValue(*function);
  if (!observer_->afterPass(name, *this)) throw SequenceEnded();
}

void PassSequence::recordTime(std::string_view stage, const Stopwatch& stopwatch) {
  if (settings_.timePasses) addTime(outcome_.times, {stage, stopwatch.seconds(), 1});
}

}  // namespace spvopt

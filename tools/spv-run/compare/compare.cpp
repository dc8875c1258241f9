// Compares two modules on seeded inputs. Such inputs can lead a correct shader into undefined results, which an
// optimizer may change. So a difference counts only after the reference module alone has been asked three questions:
// did it index out of bounds, does the value depend on something uninitialized, and is it lost in rounding noise?
// The second module has no say in any of them, so a miscompile cannot excuse itself. The first question comes before
// either module runs, since a bad index can crash the driver.

#include <algorithm>

#include "spv-run/compare/blame.hpp"
#include "spv-run/compare/difference.hpp"
#include "spv-run/compare/excess.hpp"
#include "spv-run/compare/inputs.hpp"
#include "spv-run/compare/next_stage.hpp"
#include "spv-run/run.hpp"

namespace spvrun {
namespace {

constexpr std::array kUndefinedValues{0.0, 2.75, -1.5};
constexpr unsigned kNudges = 16;
constexpr unsigned kOtherSpecializations = 2;

/// Both modules, compiled for one entry point and specialization.
class Trial {
 public:
  Trial(Device& device, Code first, Code second, Target target, const CompareOptions& options)
      : first_(first),
        target_(std::move(target)),
        options_(options),
        interface_(reflect(first, target_.entryPoint, target_.specs)),
        plan_(planFor(second)),
        rig_(device, plan_.setup),
        reference_(compileObserved(first, Side::First)),
        candidate_(compileObserved(second, Side::Second)),
        referenceProbe_(compileProbe(first, Side::First)),
        candidateProbe_(compileProbe(second, Side::Second)) {}

  const Interface& interface() const { return interface_; }

  Comparison compare() {
    for (unsigned index = 0; index < kRounds; ++index) {
      if (const auto difference = compareRound(index)) return {Verdict::Different, *difference};
    }
    for (size_t i = 0; i < outOfBounds_.size() && !sawOutput_; ++i) compareGuarded(outOfBounds_[i]);
    if (const auto difference = sawOutput_ ? std::nullopt : compareRound(kLargeRound))
      return {Verdict::Different, *difference};
    if (sawOutput_) return {Verdict::Same, note_};
    if (note_.empty()) return {Verdict::NothingWritten, "no output was written"};
    return {Verdict::CouldNotRun, "nothing is left to compare: " + note_};
  }

 private:
  /// One of the modules, or a variant of it, on the device.
  struct Compiled {
    Program program;
    Side side;
  };

  struct Probe {
    FootprintProbe reader;
    Compiled compiled;
  };

  const std::vector<Resource>& resources() const { return plan_.setup.resources; }

  Plan planFor(Code second) const {
    Plan plan = makePlan(interface_, reflect(second, target_.entryPoint, target_.specs), options_);
    if (options_.nextStage) plan.capture.only = componentsRead(first_, target_, *options_.nextStage);
    return plan;
  }

  Compiled compileObserved(Code module, Side side) {
    if (plan_.setup.stage == Stage::Compute) return {rig_.compile(module), side};
    return {rig_.compile(observeOutputs(module, target_, plan_.capture)), side};
  }

  Probe compileProbe(Code module, Side side) {
    FootprintProbe reader(module, target_, resources().back().binding);
    const Compiled compiled = compileObserved(reader.code(), side);
    return {std::move(reader), compiled};
  }

  Contents run(Compiled module, const Round& round) {
    return onBehalfOf(module.side, [&] { return rig_.run(module.program, round.inputs, round.launch); });
  }

  Footprint measure(const Probe& probe, const Round& round) {
    return probe.reader.read(run(probe.compiled, round).back());
  }

  Round nudged(const Round& round, unsigned nudge) const {
    return {nudgeFloats(plan_, round.inputs, nudge), round.launch};
  }

  std::optional<std::string> compareRound(unsigned index) {
    const Round round = seedRound(plan_, rig_, options_.seed, index);
    const Footprint footprint = measure(referenceProbe_, round);
    if (const auto violation = findOutOfBounds(resources(), footprint)) {
      note_ = "left out inputs on which, in the first module, " + *violation;
      outOfBounds_.push_back(index);
      return std::nullopt;
    }
    // An excess access may also spoil the results, and then it tells more than they do.
    if (auto excess = compareFootprints(round, footprint)) return excess;
    return compareOutputs(round);
  }

  std::optional<std::string> compareOutputs(const Round& round) {
    const Contents expected = run(reference_, round);
    const Contents actual = run(candidate_, round);
    OutputComparer comparer(resources(), options_.tolerance);
    const auto differs = [&] { return comparer.firstDifference(expected, actual).has_value(); };

    if (differs() && !options_.tolerance.isExact()) {
      for (unsigned nudge = 0; nudge < kNudges; ++nudge)
        comparer.ignoreDifferences(expected, run(reference_, nudged(round, nudge)));
      if (!differs()) note_ = "left out results that rounding decides";
    }
    if (differs()) {
      for (const Compiled variant : definedVariants()) comparer.ignoreDifferences(expected, run(variant, round));
      if (differs()) return comparer.firstDifference(expected, actual);
      note_ = "left out results that the first module leaves undefined";
    }
    noteOutput(comparer, round, expected);
    return std::nullopt;
  }

  /// Rounding and undefined values can also decide an index or a branch, and with it what the reference may access.
  std::optional<std::string> compareFootprints(const Round& round, Footprint allowed) {
    const Footprint actual = measure(candidateProbe_, round);
    const auto exceeds = [&] { return !findExcess(resources(), allowed, actual).empty(); };
    if (!exceeds()) return std::nullopt;
    for (unsigned nudge = 0; nudge < kNudges && !options_.tolerance.isExact(); ++nudge)
      widen(allowed, measure(referenceProbe_, nudged(round, nudge)));
    for (const Probe& variant : definedProbes()) widen(allowed, measure(variant, round));
    if (exceeds()) return findExcess(resources(), allowed, actual).front();
    note_ = "left out accesses that rounding or undefined values decide";
    return std::nullopt;
  }

  /// Some shaders leave their bounds on all seeded inputs. Their probes, which replace a bad index, can still agree.
  /// They need not, so a difference proves nothing.
  void compareGuarded(unsigned index) {
    const Round round = seedRound(plan_, rig_, options_.seed, index);
    Contents expected = run(referenceProbe_.compiled, round);
    Contents actual = run(candidateProbe_.compiled, round);
    expected.back() = actual.back() = round.inputs.back();  // The counters are no result.
    const OutputComparer comparer(resources(), options_.tolerance);
    if (!comparer.firstDifference(expected, actual)) noteOutput(comparer, round, expected);
  }

  void noteOutput(const OutputComparer& comparer, const Round& round, const Contents& outputs) {
    for (size_t i = 0; i < outputs.size() && !sawOutput_; ++i) {
      // The rasterizer fills the depth buffer even if the shader does nothing.
      if (resources()[i].kind == ResourceKind::DepthTarget && !interface_.decidesCoverage) continue;
      sawOutput_ = comparer.wasWritten(i, round.inputs, outputs);
    }
  }

  const std::vector<Compiled>& definedVariants() {
    for (size_t i = defined_.size(); i < kUndefinedValues.size(); ++i)
      defined_.push_back(compileObserved(defineUndefined(first_, target_, kUndefinedValues.at(i)), Side::First));
    return defined_;
  }

  const std::vector<Probe>& definedProbes() {
    for (size_t i = definedProbes_.size(); i < kUndefinedValues.size(); ++i)
      definedProbes_.push_back(compileProbe(defineUndefined(first_, target_, kUndefinedValues.at(i)), Side::First));
    return definedProbes_;
  }

  Code first_;
  Target target_;
  const CompareOptions& options_;
  Interface interface_;
  Plan plan_;
  Rig rig_;
  Compiled reference_;
  Compiled candidate_;
  Probe referenceProbe_;
  Probe candidateProbe_;
  // Variants of the reference, compiled when the first difference shows.
  std::vector<Compiled> defined_;
  std::vector<Probe> definedProbes_;

  std::vector<unsigned> outOfBounds_;  ///< The rounds that were left out for that reason.
  bool sawOutput_ = false;
  std::string note_;
};

/// Any values that we make up may be beyond what the shader or the device allows, so the first module may fail.
Comparison compareSpecialized(Device& device, Code first, Code second, const Target& target,
                              const CompareOptions& options) {
  Comparison result = compareOrBlame([&](Side other) {
    return Trial(device, first, other == Side::First ? first : second, target, options).compare();
  });
  if (result.verdict != Verdict::Different && device.usable()) return result;
  result.detail += ", with";
  for (const SpecValue& spec : target.specs) result.detail += " --spec " + std::to_string(spec.id) + "=" + spec.value;
  return result;
}

Comparison compareEntryPoint(Device& device, Code first, Code second, const EntryPoint& entryPoint,
                             const CompareOptions& options) {
  if (options.nextStage) {
    if (const auto mismatch = findMismatch(first, entryPoint, *options.nextStage)) throw RunError(*mismatch);
    if (const auto mismatch = findMismatch(second, entryPoint, *options.nextStage))
      return {Verdict::Different, "in the second module, " + *mismatch};
  }
  Trial trial(device, first, second, {entryPoint, options.specs}, options);
  Comparison result = trial.compare();
  const std::vector<SpecConstant>& defaults = trial.interface().defaults;
  if (defaults.empty() || !options.specs.empty() || !options.buffers.empty() || !options.push.empty()) return result;
  for (unsigned step = 1; step <= kOtherSpecializations && result.verdict != Verdict::Different; ++step) {
    Comparison other =
        compareSpecialized(device, first, second, {entryPoint, otherSpecialization(defaults, step)}, options);
    if (!device.usable()) return other;
    const bool addsNothing = result.verdict == Verdict::Same && other.detail.empty();
    if (other.verdict == Verdict::Different || (other.verdict == Verdict::Same && !addsNothing))
      result = std::move(other);
  }
  return result;
}

Comparison compareOrThrow(Device& device, Code first, Code second, const CompareOptions& options) {
  const std::vector<EntryPoint> entryPoints = runnableEntryPoints(first, options.entryPoint);
  const std::vector<EntryPoint> others = runnableEntryPoints(second, "");
  Comparison overall{Verdict::Same};
  for (const EntryPoint& entryPoint : entryPoints) {
    if (std::find(others.begin(), others.end(), entryPoint) == others.end()) {
      return {Verdict::Different, "the second module has no entry point '" + entryPoint.name + "' of the same stage"};
    }
    Comparison result = compareEntryPoint(device, first, second, entryPoint, options);
    if (entryPoints.size() > 1 && !result.detail.empty()) result.detail += ", in entry point '" + entryPoint.name + "'";
    if (result.verdict == Verdict::Different || !device.usable()) return result;
    if (overall.verdict == Verdict::Same && (result.verdict != Verdict::Same || overall.detail.empty()))
      overall = result;
  }
  return overall;
}

}  // namespace

Comparison compareModules(Device& device, Code first, Code second, const CompareOptions& options) {
  return compareOrBlame(
      [&](Side other) { return compareOrThrow(device, first, other == Side::First ? first : second, options); });
}

}  // namespace spvrun

// Compares two modules on seeded inputs. Such inputs can lead a correct shader into undefined results, which an
// optimizer may change. So a difference counts only after the reference module alone has been asked three questions:
// did it index out of bounds, does the value depend on something uninitialized, and is it lost in rounding noise?
// The second module has no say in any of them, so a miscompile cannot excuse itself.

#include <algorithm>

#include "spv-run/compare/difference.hpp"
#include "spv-run/compare/inputs.hpp"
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
        plan_(makePlan(interface_, reflect(second, target_.entryPoint, target_.specs), options)),
        rig_(device, plan_.setup),
        reference_(compileObserved(first)),
        candidate_(compileObserved(second)) {}

  const Interface& interface() const { return interface_; }

  Comparison compare() {
    for (unsigned index = 0; index < kRounds || (index == kLargeRound && !sawOutput_); ++index) {
      const auto difference = compareRound(seedRound(plan_, rig_, options_.seed, index));
      if (difference) return {Verdict::Different, *difference};
    }
    if (sawOutput_) return {Verdict::Same, note_};
    if (note_.empty()) return {Verdict::NothingWritten, "no output was written"};
    return {Verdict::CouldNotRun, "nothing is left to compare: " + note_};
  }

 private:
  Program compileObserved(Code module) {
    if (plan_.setup.stage == Stage::Compute) return rig_.compile(module);
    return rig_.compile(observeOutputs(module, target_, plan_.capture));
  }

  Contents run(Program program, const Round& round) { return rig_.run(program, round.inputs, round.launch); }

  Contents runCandidate(const Round& round) {
    try {
      return run(candidate_, round);
    } catch (const RunError& error) {
      throw RunError(std::string("in the second module only, ") + error.what());
    }
  }

  std::optional<std::string> compareRound(const Round& round) {
    const Contents expected = run(reference_, round);
    const Contents actual = runCandidate(round);
    OutputComparer comparer(plan_.setup.resources, options_.tolerance);
    const auto differs = [&] { return comparer.firstDifference(expected, actual).has_value(); };

    if (differs() && !options_.tolerance.isExact()) {
      ignoreNoise(comparer, round, expected);
      if (!differs()) note_ = "left out results that rounding decides";
    }
    if (differs() && leavesBounds(round)) return std::nullopt;
    if (differs()) {
      ignoreUndefined(comparer, round, expected);
      if (differs()) return comparer.firstDifference(expected, actual);
      note_ = "left out results that the first module leaves undefined";
    }
    for (size_t i = 0; i < expected.size() && !sawOutput_; ++i) {
      // The rasterizer fills the depth buffer even if the shader does nothing.
      if (plan_.setup.resources[i].kind == ResourceKind::DepthTarget && !interface_.decidesCoverage) continue;
      sawOutput_ = comparer.wasWritten(i, round.inputs, expected);
    }
    return std::nullopt;
  }

  void ignoreNoise(OutputComparer& comparer, const Round& round, const Contents& expected) {
    for (unsigned nudge = 0; nudge < kNudges; ++nudge) {
      comparer.ignoreDifferences(expected, run(reference_, {nudgeFloats(plan_, round.inputs, nudge), round.launch}));
    }
  }

  bool leavesBounds(const Round& round) {
    if (!probe_) {
      probe_.emplace(first_, target_, plan_.setup.resources.back().binding);
      probeProgram_ = rig_.compile(probe_->code);
    }
    const Traffic traffic = probe_->read(run(probeProgram_, round).back());
    if (traffic.outOfBounds == 0) return false;
    note_ = "left out inputs on which, in the first module, " + traffic.outOfBoundsSample;
    return true;
  }

  void ignoreUndefined(OutputComparer& comparer, const Round& round, const Contents& expected) {
    if (defined_.empty()) {
      for (const double value : kUndefinedValues)
        defined_.push_back(compileObserved(defineUndefined(first_, target_, value)));
    }
    for (const Program program : defined_) comparer.ignoreDifferences(expected, run(program, round));
  }

  Code first_;
  Target target_;
  const CompareOptions& options_;
  Interface interface_;
  Plan plan_;
  Rig rig_;
  Program reference_;
  Program candidate_;
  // Variants of the reference, compiled when the first difference shows.
  std::optional<TrafficProbe> probe_;
  Program probeProgram_{};
  std::vector<Program> defined_;

  bool sawOutput_ = false;
  std::string note_;
};

/// Any values that we make up may be beyond what the shader or the device allows.
Comparison compareSpecialized(Device& device, Code first, Code second, const Target& target,
                              const CompareOptions& options) {
  try {
    Comparison result = Trial(device, first, second, target, options).compare();
    if (result.verdict != Verdict::Different) return result;
    result.detail += ", with";
    for (const SpecValue& spec : target.specs) result.detail += " --spec " + std::to_string(spec.id) + "=" + spec.value;
    return result;
  } catch (const RunError& error) {
    if (!device.usable()) throw;
    return {Verdict::CouldNotRun, error.what()};
  }
}

Comparison compareEntryPoint(Device& device, Code first, Code second, const EntryPoint& entryPoint,
                             const CompareOptions& options) {
  Trial trial(device, first, second, {entryPoint, options.specs}, options);
  Comparison result = trial.compare();
  const std::vector<SpecConstant>& defaults = trial.interface().defaults;
  if (defaults.empty() || !options.specs.empty() || !options.buffers.empty() || !options.push.empty()) return result;
  for (unsigned step = 1; step <= kOtherSpecializations && result.verdict != Verdict::Different; ++step) {
    Comparison other =
        compareSpecialized(device, first, second, {entryPoint, otherSpecialization(defaults, step)}, options);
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
    if (result.verdict == Verdict::Different) return result;
    if (overall.verdict == Verdict::Same && (result.verdict != Verdict::Same || overall.detail.empty()))
      overall = result;
  }
  return overall;
}

}  // namespace

Comparison compareModules(Device& device, Code first, Code second, const CompareOptions& options) {
  try {
    return compareOrThrow(device, first, second, options);
  } catch (const RunError& error) {
    return {Verdict::CouldNotRun, error.what()};
  }
}

}  // namespace spvrun

#include "spv-run/compare/blame.hpp"

namespace spvrun {
namespace {

Comparison failureOf(Side side, const std::string& reason) {
  if (side == Side::First) return {Verdict::CouldNotRun, "the first module fails: " + reason, side};
  return {Verdict::Different, "only the second module fails: " + reason, side};
}

Comparison blame(const RunError& error, const std::function<Comparison(Side)>& compareWith) {
  try {
    const Comparison alone = compareWith(Side::First);
    return alone.failed == Side::First ? alone : failureOf(Side::Second, error.what());
  } catch (const RunError& own) {
    return failureOf(Side::First, own.what());
  }
}

}  // namespace

Comparison compareOrBlame(const std::function<Comparison(Side)>& compareWith) {
  try {
    return compareWith(Side::Second);
  } catch (const ModuleFailure& failure) {
    return failureOf(failure.side, failure.what());
  } catch (const RunError& error) {
    return blame(error, compareWith);
  }
}

}  // namespace spvrun

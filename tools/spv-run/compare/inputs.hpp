#pragma once

#include "spv-run/compare/plan.hpp"

namespace spvrun {

/// The number of input sets for one comparison. Compiling costs far more than running, so there can be many.
inline constexpr unsigned kRounds = 12;
/// One more, with parameters so large that nested loops may take long. For shaders that write nothing on less.
inline constexpr unsigned kLargeRound = kRounds;

/// One set of seeded inputs.
struct Round {
  Contents inputs;
  Launch launch{};
};

/// The rounds differ in the ranges of their values, from wide to tame enough for any shader.
Round seedRound(const Plan& plan, const Rig& rig, uint64_t seed, unsigned index);

/// The same inputs, with each seeded float moved by a few units in the last place.
Contents nudgeFloats(const Plan& plan, Contents inputs, uint64_t seed);

}  // namespace spvrun

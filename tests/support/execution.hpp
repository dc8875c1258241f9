// Running modules in tests. A `run` text has the words of a shader's "run:" line (shaders/README.md), such as
// "data=f32 groups=2,2 push=17 buffer=0=289xf32=random". Without a Vulkan device all of these fail.
#pragma once

#include <string_view>

#include "spv-run/run.hpp"
#include "support/modules.hpp"

namespace spvopt::test {

/// One device for all tests.
spvrun::Device& testDevice();

/// A parsed "run:" line.
struct RunLine {
  explicit RunLine(std::string_view text);

  spvrun::Dispatch dispatch;
  spvrun::Tolerance tolerance;
  bool isSeeded = false;  ///< Inputs come from the module's interface, as for spv-run --compare.
  bool hasGroups = false;
  bool mayWriteNothing = false;
};

spvrun::Comparison compareRuns(const Words& before, const Words& after, const RunLine& run);

/// Fails the test unless both modules leave the same results, and write some.
void requireSameResults(const Words& before, const Words& after, std::string_view run);

/// What a compute module leaves in the buffer at `binding` of set 0. Read it with values<T>().
spvrun::Buffer resultOf(const Words& module, std::string_view run, uint32_t binding);

spvrun::Traffic trafficOf(const Words& module, std::string_view run);

}  // namespace spvopt::test

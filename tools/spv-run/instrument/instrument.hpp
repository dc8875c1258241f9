// Rewrites that let the host see what a module does. Each takes a module's words and returns new ones.
#pragma once

#include "spv-run/reflect/interface.hpp"
#include "spv-run/run.hpp"

namespace spvrun {

/// The entry point to rewrite, and the specialization under which it will run.
struct Target {
  EntryPoint entryPoint;
  std::vector<SpecValue> specs;
};

/// The value of an output that the shader did not write, converted to the output's type. A half can hold it.
inline constexpr double kUnwritten = -1234;

/// Where a vertex shader's outputs go: a storage buffer with one record for each vertex of each instance.
/// A record has four 32-bit words for each location.
struct Capture {
  Binding binding;
  std::vector<uint32_t> locations;  ///< Sorted.
  uint32_t verticesPerInstance = 0;
};

/// Starts every output at kUnwritten. A vertex shader also copies its outputs to `capture` as it ends.
std::vector<uint32_t> observeOutputs(Code module, const Target& target, const Capture& capture);

/// Gives `value` to OpUndef results, uninitialized variables and derivatives in a split quad.
/// A result that changes with it is undefined.
std::vector<uint32_t> defineUndefined(Code module, const Target& target, double value);

/// A module that counts its memory accesses into a zeroed storage buffer. An index that is out of bounds becomes zero.
struct TrafficProbe {
  static constexpr size_t kBufferSize = 1024;

  TrafficProbe(Code module, const Target& target, Binding counters);
  Traffic read(const Bytes& counters) const;

  std::vector<uint32_t> code;
  std::vector<std::string> classes;  ///< The storage class of each pair of counters.
  std::vector<std::string> sites;    ///< What each bounds check guards.
};

/// The resource for a probe's counters, at a binding that none of `others` has.
Resource counterResource(const std::vector<Resource>& others);

/// A vertex shader that hands its attributes on to `slots` of the same locations.
std::vector<uint32_t> buildFeeder(const std::vector<Slot>& slots, uint32_t positionLocation, float pointSize);

}  // namespace spvrun

// Rewrites that let the host see what a module does. Each takes a module's words and returns new ones.
#pragma once

#include <set>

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

/// Pairs of a location and a component.
using Components = std::set<std::pair<uint32_t, uint32_t>>;

/// Where a vertex shader's outputs go: a storage buffer with one record for each vertex of each instance.
/// A record has four 32-bit words for each location.
struct Capture {
  Binding binding;
  std::vector<uint32_t> locations;  ///< Sorted.
  uint32_t verticesPerInstance = 0;
  /// If this is set, only these locations and components are copied, and the built-ins.
  std::optional<Components> only;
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

/// How the accesses through a descriptor array whose index differs within a subgroup are decorated, from best to worst.
enum class Divergence : uint8_t {
  None,          ///< There are none, or their pointer or image operands are NonUniform, as Vulkan asks.
  PartlyMarked,  ///< Only the index or another step is NonUniform, which is enough for some drivers.
  Unmarked,
};

/// What one run asks of a binding.
struct BindingUse {
  uint32_t readEnd = 0;  ///< The end of the furthest read of a buffer, in bytes.
  Divergence divergence = Divergence::None;
  bool hasLength = false;  ///< The block ends in a runtime array, so the module can tell how much is bound.
  // A pointer or handle goes into a call, a phi or the like, where the probe does not follow it.
  bool hidesReads = false;
  bool hidesIndices = false;
};

/// What one run asks of its resources, beyond what shows in its results.
struct Footprint {
  std::map<Binding, BindingUse> uses;
  std::string badIndex;  ///< Describes an access out of bounds, other than a store that is discarded; or is empty.
};

/// A module that reports its Footprint into a zeroed storage buffer. No index leads it outside of its memory.
class FootprintProbe {
 public:
  FootprintProbe(Code module, const Target& target, Binding counters);

  Code code() const { return code_; }
  Footprint read(const Bytes& counters) const;

 private:
  std::vector<uint32_t> code_;
  std::vector<std::string> sites_;            ///< What each bounds check guards.
  std::map<Binding, BindingUse> unmeasured_;  ///< What is known without a run.
  // The bindings of the report's words, in order.
  std::vector<Binding> readBindings_;
  std::vector<Binding> indexedBindings_;
};

/// The resource for a probe's counters, at a binding that none of `others` has.
Resource counterResource(const std::vector<Resource>& others);

/// A vertex shader that hands its attributes on to `slots` of the same locations.
std::vector<uint32_t> buildFeeder(const std::vector<Slot>& slots, uint32_t positionLocation, float pointSize);

}  // namespace spvrun

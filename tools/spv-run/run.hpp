// Running, comparing and measuring modules in process. The modules must be valid: a driver may crash on others.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spv-run/device.hpp"
#include "spv-run/dispatch.hpp"
#include "spv-run/error.hpp"

namespace spvopt {
struct NextStage;
}

namespace spvrun {

/// Runs a compute module and returns `dispatch.buffers` as it left them. Throws RunError.
std::vector<Buffer> runCompute(Device& device, Code module, const Dispatch& dispatch);

/// The median time of the kernel in seconds, from timestamp queries, after one run to warm up. Throws RunError.
double timeKernel(Device& device, Code module, const Dispatch& dispatch, unsigned repetitions = 5);

struct ScalarCounts {
  uint64_t loads = 0;
  uint64_t stores = 0;

  bool operator==(const ScalarCounts&) const = default;
};

/// The memory accesses that one run executes, summed over its invocations.
struct Traffic {
  /// By the name of the storage class. A Uniform block decorated BufferBlock counts as "StorageBuffer".
  std::map<std::string, ScalarCounts> byClass;
  uint64_t outOfBounds = 0;       ///< Accesses beyond the end of a buffer, array, matrix or vector.
  std::string outOfBoundsSample;  ///< Describes one of them.

  ScalarCounts of(const std::string& storageClass) const {
    const auto found = byClass.find(storageClass);
    return found == byClass.end() ? ScalarCounts{} : found->second;
  }
  ScalarCounts storageBuffers() const { return of("StorageBuffer"); }
};

/// Runs an instrumented copy of a compute module. Throws RunError.
Traffic measureTraffic(Device& device, Code module, const Dispatch& dispatch);

/// Two floats match when they differ by at most `relative` times the larger of 1 and their magnitudes, or are both
/// NaN. Zero asks for the same bits. Integers always have to be equal.
struct Tolerance {
  double relative = 0;

  bool isExact() const { return relative == 0; }
};

inline constexpr Tolerance kExact{0};
inline constexpr Tolerance kDefaultTolerance{1e-4};

enum class Verdict : uint8_t {
  Same,
  Different,
  NothingWritten,  ///< Both ran and neither changed any output, which proves nothing.
  CouldNotRun,
};

/// One of the two modules of a comparison.
enum class Side : uint8_t { First, Second };

struct Comparison {
  Verdict verdict = Verdict::CouldNotRun;
  std::string detail;          ///< The first difference, the reason for not running, or a note on what was left out.
  std::optional<Side> failed;  ///< The module that could not be run, if there is one.
};

/// Describes each buffer that the second compute module reads beyond both the first one's reads and its run-time
/// length, and each descriptor array that it alone indexes divergently without NonUniform. Throws RunError.
std::vector<std::string> findExcessAccesses(Device& device, Code first, Code second, const Dispatch& dispatch);

/// Runs two compute modules on the given inputs, and compares all buffers and what findExcessAccesses() looks at.
/// Nothing is excused: the first module must be well defined on these inputs.
Comparison compareCompute(Device& device, Code first, Code second, const Dispatch& dispatch,
                          Tolerance tolerance = kExact);

struct CompareOptions {
  uint64_t seed = 1;
  Tolerance tolerance = kDefaultTolerance;
  std::string entryPoint;  ///< Empty for every compute, vertex and fragment entry point.
  // Inputs to use in place of seeded ones.
  std::optional<std::array<uint32_t, 3>> groups;
  std::vector<Buffer> buffers;
  Bytes push;
  std::vector<SpecValue> specs;
  /// If this is set, the user-defined outputs of a vertex shader count only where this stage reads them.
  std::shared_ptr<const spvopt::NextStage> nextStage;
};

/// Runs two compute, vertex or fragment modules on seeded inputs that fit their interface. The first is the reference:
/// results that it leaves undefined are not compared.
Comparison compareModules(Device& device, Code first, Code second, const CompareOptions& options = {});

}  // namespace spvrun

#pragma once

#include <string>
#include <vector>

#include "spv-run/data/resource.hpp"

namespace spvrun {

struct EntryPoint {
  std::string name;
  Stage stage = Stage::Compute;

  bool operator==(const EntryPoint&) const = default;
};

/// A scalar or a vector among a stage's inputs or outputs.
struct Slot {
  /// Built-in outputs get made-up locations from here on.
  static constexpr uint32_t kBuiltIns = 1 << 16;

  std::string name;
  ScalarType type;
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t count = 1;
};

/// What an entry point and the functions that it calls use of the world outside.
struct Interface {
  EntryPoint entryPoint;
  std::vector<Resource> resources;  ///< One for each binding, and the push constants. Sizes are the least allowed.
  std::vector<Resource> pointees;   ///< What physical pointers point to; `Field::pointee` indexes this list.
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  std::vector<SpecConstant> defaults;     ///< All specialization constants, as declared.
  std::vector<SpecConstant> specialized;  ///< Those that the caller gave a value.
  std::vector<std::string> extensions;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  bool decidesCoverage = false;  ///< It can discard a fragment or set its depth or sample mask.
  bool readsPointCoord = false;
};

/// The compute, vertex and fragment entry points; only those called `name`, unless that is empty.
/// Throws RunError if there is none.
std::vector<EntryPoint> runnableEntryPoints(Code module, const std::string& name);

/// Throws RunError if the interface holds something that cannot be provided.
Interface reflect(Code module, const EntryPoint& entryPoint, const std::vector<SpecValue>& specs);

/// Adds a resource to a list, or joins it with the one that shares its binding. Throws RunError if they conflict.
void addResource(std::vector<Resource>& resources, const Resource& resource);

/// A value near each constant's default, `step` away for integers. Sizes shrink where they can, so that they stay
/// within the device's limits. Step 1 flips all booleans, step 2 every second one.
std::vector<SpecValue> otherSpecialization(const std::vector<SpecConstant>& defaults, unsigned step = 1);

}  // namespace spvrun

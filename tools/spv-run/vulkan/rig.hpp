#pragma once

#include <memory>

#include "spv-run/data/resource.hpp"
#include "spv-run/device.hpp"

namespace spvrun {

/// Everything that pipelines with one interface share.
struct Setup {
  Stage stage = Stage::Compute;
  std::string entryPoint;
  std::vector<Resource> resources;
  std::vector<SpecConstant> specs;
  std::vector<std::string> spirvExtensions;  ///< What the modules ask of the device.
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  std::vector<uint32_t> feeder;  ///< For a fragment shader: the vertex shader in front of it.
  bool drawsPoints = false;
};

/// Workgroup counts; for a draw, the counts of vertices and instances.
using Launch = std::array<uint32_t, 3>;

/// A module compiled by a Rig.
enum class Program : uint32_t {};

/// Resources on a device, on which any number of modules can run any number of times.
class Rig {
 public:
  Rig(Device& device, Setup setup);
  ~Rig();

  const Setup& setup() const;
  /// What a physical pointer to an addressed buffer holds.
  uint64_t addressOf(size_t resource) const;

  Program compile(Code module);
  /// Fills the resources, runs the program, and returns the bytes of each output; the other entries are empty.
  Contents run(Program program, const Contents& inputs, Launch launch);
  /// Runs the program in the same way, and returns the seconds that the device spent on it.
  double time(Program program, const Contents& inputs, Launch launch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace spvrun

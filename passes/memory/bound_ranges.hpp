#pragma once

#include "analysis/control_flow.hpp"
#include "analysis/pointer_path.hpp"

namespace spvopt {

/// Tracks how much of each buffer is known to be bound. The host may bind less than a block declares, or nothing if the
/// shader does not read it. So the only evidence is a load that the shader makes anyway.
class BoundRanges {
 public:
  BoundRanges(const Module& module, const ControlFlow& flow) : flow_(flow), reads_(module) {}

  /// Records a load of `path` in `block`. Loads must be added in structured order.
  void addLoad(const PointerPath& path, const Block* block);
  /// Whether all of the scalar, vector or matrix at `path` is bound wherever `block` runs.
  bool covers(const PointerPath& path, const Block* block) const;

 private:
  struct Read {
    const Block* block;
    /// The buffer is bound up to and including the scalar, vector or matrix that starts at this byte.
    std::uint64_t offset;
  };
  bool isKnown(const Instruction* buffer, std::uint64_t offset, const Block* block) const;

  const ControlFlow& flow_;
  InstructionMap<std::vector<Read>> reads_;  // By variable.
};

/// Whether the part of a scalar, vector or matrix `type` that the indices `lanes` name includes its last scalar.
bool reachesLastLane(const Type* type, std::span<const std::uint32_t> lanes);

}  // namespace spvopt

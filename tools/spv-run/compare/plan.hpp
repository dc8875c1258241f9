#pragma once

#include "spv-run/instrument/instrument.hpp"
#include "spv-run/vulkan/rig.hpp"

namespace spvrun {

/// Where a resource's first contents come from.
enum class Source : uint8_t {
  Seeded,
  Given,      ///< `Plan::given`, the same in every round.
  Positions,  ///< The corners of the primitives that tile the framebuffer.
};

/// How to run two modules of which only the interfaces are known.
struct Plan {
  Setup setup;  ///< The addressed buffers come first among its resources, and the counters of a probe last.
  std::vector<Source> sources;
  Contents given;
  size_t addressedBuffers = 0;
  Capture capture;
  Launch launch{};
  Launch smallLaunch{};  ///< For shaders that index a small table by the vertex or the workgroup.
  /// Seeded integers stay below this, so that none indexes past a descriptor array: drivers crash on that.
  uint32_t integerBound = UINT32_MAX;
};

Plan makePlan(const Interface& first, const Interface& second, const CompareOptions& options);

/// The side of the squares that tile the framebuffer, each two triangles or one point.
inline constexpr uint32_t kCellSide = 8;
inline constexpr uint32_t kCellsPerRow = kImageWidth / kCellSide;
inline constexpr uint32_t kCells = kCellsPerRow * (kImageHeight / kCellSide);
inline constexpr uint32_t kVertices = kCells * 6;

}  // namespace spvrun

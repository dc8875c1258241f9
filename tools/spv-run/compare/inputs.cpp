// Seeded inputs have to reach many paths of a shader whose meaning is unknown, and keep it finite: any integer may be
// an index or a trip count, and any lone float in a uniform block the step of a loop.

#include "spv-run/compare/inputs.hpp"

#include <algorithm>

#include "spv-run/data/random.hpp"

namespace spvrun {
namespace {

struct Ranges {
  uint32_t leastParameter;  ///< Of the integers in uniform blocks and push constants.
  uint32_t parameterBound;
  uint32_t dataBound;  ///< Of all other integers.
  double low;
  double high;
  bool hasSmallLaunch = false;
};

constexpr std::array<Ranges, kRounds + 1> kRanges{{
    {1, 4, 4, 0.05, 1},
    {0, 2, 2, -1, 1},
    {0, 8, 8, 0.05, 1},
    {16, 64, 256, -2, 2},
    {0, 4, 4, -1, 1},
    {1, 2, 16, 0, 4},
    {0, 8, 64, -8, 8},
    {2, 8, 4, 0.01, 0.3},
    {0, 3, 3, -1, 1},
    {8, 33, 32, 0.05, 1},
    {0, 2, 2, 0.05, 1, true},
    {0, 1, 1, -1, 1, true},
    {512, 513, 256, 0.05, 1},
}};

class Seeder {
 public:
  Seeder(const Plan& plan, const Rig& rig, const Ranges& ranges, Random random)
      : plan_(plan), rig_(rig), ranges_(ranges), random_(random) {}

  Bytes seed(const Resource& resource) {
    Bytes bytes(resource.size);
    for (const Field& field : resource.layout.fields) {
      for (size_t i = 0, count = field.count(); i < count; ++i) {
        storeBits(&bytes[field.offsetOf(i)], field.type, scalar(resource, field));
      }
    }
    return bytes;
  }

  /// Two triangles of opposite windings, or one point, for each cell. Depth and perspective vary by vertex.
  Bytes positions() {
    static constexpr std::array<std::array<float, 2>, 6> kCorners{{{0, 0}, {1, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}}};
    const bool points = plan_.setup.drawsPoints;
    std::vector<float> coordinates;
    for (uint32_t vertex = 0; vertex < kVertices; ++vertex) {
      const uint32_t cell = points ? vertex : vertex / kCorners.size();
      const std::array<float, 2> corner = points ? std::array{0.5F, 0.5F} : kCorners.at(vertex % kCorners.size());
      const auto w = static_cast<float>(1 + random_.below(8)) / 8 + 0.5F;
      const auto clip = [&](uint32_t index, float part, float size) {
        return ((index + part) * kCellSide * 2 / size - 1) * w;
      };
      coordinates.insert(coordinates.end(), {clip(cell % kCellsPerRow, corner[0], kImageWidth),
                                             clip(cell / kCellsPerRow, corner[1], kImageHeight),
                                             static_cast<float>(random_.between(0.1, 0.9)) * w, w});
    }
    return bytesOf(coordinates);
  }

 private:
  uint64_t scalar(const Resource& resource, const Field& field) {
    const bool isParameter =
        resource.kind == ResourceKind::UniformBuffer || resource.kind == ResourceKind::PushConstants;
    switch (field.type.kind) {
    case ScalarKind::Unorm:
    case ScalarKind::Snorm: return random_.next();
    case ScalarKind::Address: return field.pointee < plan_.addressedBuffers ? rig_.addressOf(field.pointee) : 0;
    case ScalarKind::Float: {
      if (resource.image.depthCompared) return fromNumber(field.type, random_.between(0, 1));
      const double low = isParameter && field.dimensions.empty() ? ranges_.high / 8 : ranges_.low;
      return fromNumber(field.type, random_.between(low, ranges_.high));
    }
    default: {
      const uint32_t bound = std::min(isParameter ? ranges_.parameterBound : ranges_.dataBound, plan_.integerBound);
      const uint32_t least = isParameter && ranges_.leastParameter < bound ? ranges_.leastParameter : 0;
      const uint32_t largestPositive = field.type.bits == 8 ? 127 : UINT32_MAX;
      return std::min<uint64_t>(least + random_.below(bound - least), largestPositive);
    }
    }
  }

  const Plan& plan_;
  const Rig& rig_;
  const Ranges& ranges_;
  Random random_;
};

}  // namespace

Round seedRound(const Plan& plan, const Rig& rig, uint64_t seed, unsigned index) {
  const Ranges& ranges = kRanges.at(index);
  Seeder seeder(plan, rig, ranges, Random(seed, index));
  Round round{plan.given, ranges.hasSmallLaunch ? plan.smallLaunch : plan.launch};
  for (size_t i = 0; i < plan.sources.size(); ++i) {
    if (plan.sources[i] == Source::Seeded) round.inputs[i] = seeder.seed(plan.setup.resources[i]);
    if (plan.sources[i] == Source::Positions) round.inputs[i] = seeder.positions();
  }
  return round;
}

Contents nudgeFloats(const Plan& plan, Contents inputs, uint64_t seed) {
  Random random(seed);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (plan.sources[i] != Source::Seeded) continue;
    for (const Field& field : plan.setup.resources[i].layout.fields) {
      for (size_t element = 0; field.type == kF32 && element < field.count(); ++element) {
        uint8_t* place = &inputs[i][field.offsetOf(element)];
        const double factor = 1 + random.between(-0x1p-20, 0x1p-20);
        storeBits(place, kF32, fromNumber(kF32, toNumber(kF32, loadBits(place, kF32)) * factor));
      }
    }
  }
  return inputs;
}

}  // namespace spvrun

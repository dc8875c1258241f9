#include "spv-run/data/resource.hpp"

#include <algorithm>
#include <bit>

namespace spvrun {

uint32_t Image::levels() const { return mipmapped ? std::bit_width(extent(0)[0]) : 1; }

uint32_t Image::layers() const { return (dim == ImageDim::Cube ? 6 : 1) * (arrayed ? 3 : 1); }

std::array<uint32_t, 3> Image::extent(uint32_t level) const {
  // In the order of ImageDim.
  static constexpr auto kExtents = std::to_array<std::array<uint32_t, 3>>(
      {{kImageWidth, 1, 1}, {kImageWidth, kImageHeight, 1}, {8, 6, 4}, {8, 8, 1}});
  std::array<uint32_t, 3> sides = kExtents.at(static_cast<size_t>(dim));
  for (uint32_t& side : sides) side = std::max(side >> level, 1U);
  return sides;
}

size_t Image::texels(uint32_t level) const {
  const auto [width, height, depth] = extent(level);
  return size_t{width} * height * depth * layers();
}

Layout Image::layout() const {
  if (mipmapped) {
    size_t total = 0;
    for (uint32_t level = 0; level < levels(); ++level) total += texels(level);
    return Layout::packed(format.component, {total, format.components});
  }
  const auto [width, height, depth] = extent(0);
  if (depth * layers() == 1) return Layout::packed(format.component, {height, width, format.components});
  return Layout::packed(format.component, {depth * layers(), height, width, format.components});
}

bool Resource::isImage() const {
  return (kind >= ResourceKind::SampledImage && kind <= ResourceKind::InputAttachment) ||
         kind == ResourceKind::ColorTarget || kind == ResourceKind::DepthTarget;
}

bool Resource::isOutput() const {
  switch (kind) {
  case ResourceKind::StorageImage: return !image.multisampled;
  case ResourceKind::StorageBuffer:
  case ResourceKind::StorageTexelBuffer:
  case ResourceKind::CapturedOutputs:
  case ResourceKind::AddressedBuffer:
  case ResourceKind::ColorTarget:
  case ResourceKind::DepthTarget: return true;
  default: return false;
  }
}

std::string Resource::description() const {
  static constexpr std::array kNames{
      "storage buffer", "uniform buffer",   "storage texel buffer", "uniform texel buffer", "sampler",
      "sampled image",  "sampled image",    "storage image",        "input attachment",     "vertex outputs",
      "push constants", "addressed buffer", "input at location",    "output at location",   "depth"};
  std::string text = kNames.at(static_cast<size_t>(kind));
  if (hasDescriptor() && kind != ResourceKind::CapturedOutputs) text += " " + binding.text();
  if (kind == ResourceKind::VertexAttribute || kind == ResourceKind::ColorTarget)
    text += " " + std::to_string(location);
  return name.empty() ? text : text + " '" + name + "'";
}

}  // namespace spvrun

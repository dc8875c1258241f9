#pragma once

#include <string>
#include <vector>

#include "spv-run/data/layout.hpp"
#include "spv-run/dispatch.hpp"

namespace spvrun {

enum class Stage : uint8_t { Compute, Vertex, Fragment };

enum class ResourceKind : uint8_t {
  // Bound through a descriptor.
  StorageBuffer,
  UniformBuffer,
  StorageTexelBuffer,
  UniformTexelBuffer,
  Sampler,
  SampledImage,
  CombinedImageSampler,
  StorageImage,
  InputAttachment,
  CapturedOutputs,  ///< The storage buffer to which a vertex shader's outputs are copied.
  // Bound in other ways.
  PushConstants,
  AddressedBuffer,  ///< What physical pointers of one type point to.
  VertexAttribute,
  ColorTarget,
  DepthTarget,
};

enum class ImageDim : uint8_t { Line, Plane, Volume, Cube };

/// The size of the framebuffer and of two-dimensional images. It is not square, so that swapped axes show.
inline constexpr uint32_t kImageWidth = 32;
inline constexpr uint32_t kImageHeight = 24;

struct TexelFormat {
  uint32_t vulkanFormat = 0;
  ScalarType component;
  uint32_t components = 4;

  uint32_t size() const { return component.size() * components; }
  bool operator==(const TexelFormat&) const = default;
};

/// The format for a SPIR-V image format; for Unknown, four components of the sampled type.
TexelFormat texelFormat(uint32_t spirvFormat, ScalarType sampled);
/// The format with four components of a 16- or 32-bit type.
TexelFormat vectorFormat(ScalarType component);
TexelFormat depthFormat();

struct Image {
  ImageDim dim = ImageDim::Plane;
  TexelFormat format;
  bool arrayed = false;
  bool multisampled = false;
  bool mipmapped = false;
  bool depthCompared = false;  ///< Sampled with a depth reference. Set on the sampler too.

  uint32_t levels() const;
  uint32_t layers() const;
  std::array<uint32_t, 3> extent(uint32_t level) const;
  /// In all layers of one level.
  size_t texels(uint32_t level) const;
  /// Level after level, each tightly packed.
  Layout layout() const;
};

/// Memory that a shader reads or writes.
struct Resource {
  ResourceKind kind = ResourceKind::StorageBuffer;
  std::string name;
  Binding binding;
  uint32_t descriptors = 1;  ///< The length of the descriptor array. Its resources repeat in turn to fill it.
  uint32_t location = 0;     ///< Of an attribute or a colour target; the index of an input attachment or a descriptor.
  Layout layout;
  size_t size = 0;
  Image image;  ///< Texel buffers and attributes use the format alone; samplers also `depthCompared`.

  bool hasDescriptor() const { return kind <= ResourceKind::CapturedOutputs; }
  bool isBuffer() const { return kind <= ResourceKind::UniformBuffer; }
  bool isImage() const;
  /// Whether a shader can change it, and it can be read back.
  bool isOutput() const;
  /// "storage buffer 0:1 'particles'"
  std::string description() const;
};

/// The bytes of each resource in a list.
using Contents = std::vector<Bytes>;

/// A specialization constant as the driver takes it.
struct SpecConstant {
  uint32_t id = 0;
  ScalarType type;
  bool isBool = false;
  uint64_t bits = 0;
};

}  // namespace spvrun

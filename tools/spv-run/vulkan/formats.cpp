#include <vulkan/vulkan_core.h>

#include "spv-run/data/resource.hpp"
#include "spv-run/error.hpp"

namespace spvrun {
namespace {

using enum ScalarKind;

/// In the order of SPIR-V's ImageFormat, from Rgba32f on. A packed format is one unsigned word.
constexpr auto kFormats = std::to_array<TexelFormat>({
    {VK_FORMAT_R32G32B32A32_SFLOAT, {Float, 32}, 4},
    {VK_FORMAT_R16G16B16A16_SFLOAT, {Float, 16}, 4},
    {VK_FORMAT_R32_SFLOAT, {Float, 32}, 1},
    {VK_FORMAT_R8G8B8A8_UNORM, {Unorm, 8}, 4},
    {VK_FORMAT_R8G8B8A8_SNORM, {Snorm, 8}, 4},
    {VK_FORMAT_R32G32_SFLOAT, {Float, 32}, 2},
    {VK_FORMAT_R16G16_SFLOAT, {Float, 16}, 2},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, {Unsigned, 32}, 1},
    {VK_FORMAT_R16_SFLOAT, {Float, 16}, 1},
    {VK_FORMAT_R16G16B16A16_UNORM, {Unorm, 16}, 4},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, {Unsigned, 32}, 1},
    {VK_FORMAT_R16G16_UNORM, {Unorm, 16}, 2},
    {VK_FORMAT_R8G8_UNORM, {Unorm, 8}, 2},
    {VK_FORMAT_R16_UNORM, {Unorm, 16}, 1},
    {VK_FORMAT_R8_UNORM, {Unorm, 8}, 1},
    {VK_FORMAT_R16G16B16A16_SNORM, {Snorm, 16}, 4},
    {VK_FORMAT_R16G16_SNORM, {Snorm, 16}, 2},
    {VK_FORMAT_R8G8_SNORM, {Snorm, 8}, 2},
    {VK_FORMAT_R16_SNORM, {Snorm, 16}, 1},
    {VK_FORMAT_R8_SNORM, {Snorm, 8}, 1},
    {VK_FORMAT_R32G32B32A32_SINT, {Signed, 32}, 4},
    {VK_FORMAT_R16G16B16A16_SINT, {Signed, 16}, 4},
    {VK_FORMAT_R8G8B8A8_SINT, {Signed, 8}, 4},
    {VK_FORMAT_R32_SINT, {Signed, 32}, 1},
    {VK_FORMAT_R32G32_SINT, {Signed, 32}, 2},
    {VK_FORMAT_R16G16_SINT, {Signed, 16}, 2},
    {VK_FORMAT_R8G8_SINT, {Signed, 8}, 2},
    {VK_FORMAT_R16_SINT, {Signed, 16}, 1},
    {VK_FORMAT_R8_SINT, {Signed, 8}, 1},
    {VK_FORMAT_R32G32B32A32_UINT, {Unsigned, 32}, 4},
    {VK_FORMAT_R16G16B16A16_UINT, {Unsigned, 16}, 4},
    {VK_FORMAT_R8G8B8A8_UINT, {Unsigned, 8}, 4},
    {VK_FORMAT_R32_UINT, {Unsigned, 32}, 1},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32, {Unsigned, 32}, 1},
    {VK_FORMAT_R32G32_UINT, {Unsigned, 32}, 2},
    {VK_FORMAT_R16G16_UINT, {Unsigned, 16}, 2},
    {VK_FORMAT_R8G8_UINT, {Unsigned, 8}, 2},
    {VK_FORMAT_R16_UINT, {Unsigned, 16}, 1},
    {VK_FORMAT_R8_UINT, {Unsigned, 8}, 1},
    {VK_FORMAT_R64_UINT, {Unsigned, 64}, 1},
    {VK_FORMAT_R64_SINT, {Signed, 64}, 1},
});

}  // namespace

TexelFormat texelFormat(uint32_t spirvFormat, ScalarType sampled) {
  if (spirvFormat > kFormats.size())
    throw RunError("image format " + std::to_string(spirvFormat) + " is not supported");
  return spirvFormat == 0 ? vectorFormat(sampled) : kFormats.at(spirvFormat - 1);
}

TexelFormat vectorFormat(ScalarType component) {
  for (const TexelFormat& format : kFormats) {
    if (format.component == component && format.components == 4) return format;
  }
  throw RunError("inputs, outputs and texels of type " + scalarTypeName(component) + " are not supported");
}

TexelFormat depthFormat() { return {VK_FORMAT_D32_SFLOAT, kF32, 1}; }

}  // namespace spvrun

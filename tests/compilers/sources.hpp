#pragma once

#include "driver/sample.hpp"
#include "support/paths.hpp"

namespace spvopt::test {

inline const std::string kGlsl = R"(#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint values[]; };
layout(binding = 1) buffer Unused { uint unused[]; };
uint mixed(uint x) {
  if (x > 100u) return x - 100u;
  return x * 3u + 1u;
}
void main() {
  uint sum = values[gl_GlobalInvocationID.x];
  for (int i = 0; i < 3; ++i) sum = mixed(sum);
  values[gl_GlobalInvocationID.x] = sum;
}
)";

/// Its module is not valid until the texture and the sampler are taken out of the struct.
inline const std::string kHlsl = R"(
struct Material { Texture2D image; SamplerState filter; };
[[vk::binding(0)]] Texture2D albedo;
[[vk::binding(1)]] SamplerState bilinear;
float4 shade(Material material, float2 uv) { return material.image.Sample(material.filter, uv) * 0.5; }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Material material;
  material.image = albedo;
  material.filter = bilinear;
  return shade(material, uv);
}
)";

/// Takes what --time-report printed.
inline void checkLegalizedByUs(const std::string& times) {
  CHECK_THAT(times, hasText("--mem2reg") && !hasText("forwarded"));
}

/// Holds the sources as a.comp and b.frag.hlsl.
struct CompilerSandbox : SampleSandbox {
  CompilerSandbox() {
    write("a.comp", kGlsl);
    write("b.frag.hlsl", kHlsl);
  }

  /// Returns what the alias makes of a file, which the library and the launcher must match.
  std::string byAlias(const std::string& flags, const std::string& file) const {
    return succeed("spirv-opt " + flags + " " + file + " -o -").out;
  }

  /// spv-run also validates both.
  void checkSameResults(const std::string& first, const std::string& second) const {
    succeed("spv-run --compare " + first + " " + second);
  }

  const std::string glslc = shellQuoted(SPVOPT_GLSLC);
  const std::string glslang = shellQuoted(glslangPath());
};

}  // namespace spvopt::test

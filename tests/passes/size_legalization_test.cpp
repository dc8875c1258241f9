// -Os inlines and unrolls less than -O, but not where validity depends on it.

#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

Words compileHlsl(const std::string& code) {
  return compileGlsl("Texture2D t; SamplerState s;\n" + code, "frag", "-D -e main -Od");
}

TEST_CASE("-Os makes image offsets constant, as -O does", "[legalization]") {
  for (const char* code : {
           R"(float4 tap(float2 uv, int2 o) { return t.Sample(s, uv, o); }
              float4 main(float2 uv : TEXCOORD0) : SV_Target {
                float4 c = 0;
                [unroll] for (int i = -1; i <= 1; i++) c += tap(uv, int2(i, 0));
                return c;
              })",
           R"(float4 tap(float2 uv, int2 o) {
                float4 c = t.Sample(s, uv, o);
                return normalize(sin(c) * cos(c) + exp(c) * log(c) - sqrt(c) * tan(c) + c.wzyx * c.yxwz / c.x);
              }
              float4 main(float2 uv : TEXCOORD0) : SV_Target {
                return tap(uv, int2(1, 0)) + tap(uv, int2(0, 1)) + tap(uv, int2(1, 1));
              })",
       }) {
    INFO(code);
    const Words input = compileHlsl(code);
    REQUIRE_THAT(faultOf(input), hasText("Offset"));
    const Words output = optimized(input, "-Os");
    CHECK(faultOf(output).empty());
    CHECK(countLines(output, "OpImageSampleImplicitLod") == 3);
  }
}

TEST_CASE("-Os keeps a loop whose offset may vary", "[legalization]") {
  const Words input = compileHlsl(R"(float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float4 c = 0;
    [unroll] for (int i = -1; i <= 1; i++) c += t.Gather(s, uv, int2(i, 0));
    return c;
  })");
  CHECK(countLines(optimized(input, "-Os"), "OpLoopMerge") == 1);
}

}  // namespace
}  // namespace spvopt::test

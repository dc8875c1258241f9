// The pixels of a quad pick different textures, so the derivatives are taken before the branch. A bias scales them, a
// layer has none, and a query of the level runs for both textures.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded tolerance=0.02
// check-not: ImplicitLod
// check: OpDPdx
// check-not-between: OpImageSample
// check-then: OpBranchConditional
// flags: -Os
Texture2D a, b;
Texture2DArray layersA, layersB;
SamplerState s;

struct Colors { float4 plain : SV_Target0; float4 biased : SV_Target1; float4 layer : SV_Target2; float4 level : SV_Target3; };

#define SHADE(colors, t, layers) \
  colors.plain = t.Sample(s, uv, int2(1, -1)); \
  colors.biased = t.SampleBias(s, uv, 1.0); \
  colors.layer = layers.Sample(s, float3(uv, 1)); \
  colors.level = t.CalculateLevelOfDetail(s, uv);

Colors main(float4 position : SV_Position) {
  const bool isOdd = (uint(position.x) & 1) != 0;
  const float2 uv = position.xy * 0.19;
#ifdef LEGAL
  Colors odd, even;
  SHADE(odd, a, layersA)
  SHADE(even, b, layersB)
  if (isOdd) return odd;
  return even;
#else
  Texture2D t = b;
  Texture2DArray layers = layersB;
  if (isOdd) { t = a; layers = layersA; }
  Colors colors;
  SHADE(colors, t, layers)
  return colors;
#endif
}

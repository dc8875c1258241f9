// The two arms index one long array, each uniformly. Their samples must not be merged into one.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded
// check-count: 2 OpImageSample
// check-not: NonUniform
Texture2D textures[300];
SamplerState s;
cbuffer Settings { uint first, second; };

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  const bool isOdd = (uint(position.x) & 1) != 0;
#ifdef LEGAL
  if (isOdd) return textures[first % 2].SampleLevel(s, uv, 0);
  return textures[second % 2].SampleLevel(s, uv, 0);
#else
  Texture2D t;
  if (isOdd) t = textures[first % 2]; else t = textures[second % 2];
  return t.SampleLevel(s, uv, 0);
#endif
}

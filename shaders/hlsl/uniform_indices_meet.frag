// Each index into the array is uniform where it stands, but the pixels that come together at a sample bring different
// ones: from two arms, and from two trips of a loop. No sample may get an index that differs among its pixels.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded
// check-not: NonUniform
// flags: --legalize-hlsl
Texture2D textures[4];
SamplerState s;
cbuffer Settings { uint first; };

#define read(t, uv) t.SampleLevel(s, uv, 0)

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  const uint x = uint(position.x);
#ifdef LEGAL
  float4 byArm, byTrip = read(textures[0], uv);
  if (x % 2 == 0) byArm = read(textures[first % 4], uv); else byArm = read(textures[(first + 1) % 4], uv);
  for (uint i = 0; i < first % 2 + 3; ++i) {
    if (i == x % 4) byTrip = read(textures[i], uv);
  }
  return byArm + 2 * byTrip;
#else
  Texture2D byArm, byTrip = textures[0];
  if (x % 2 == 0) byArm = textures[first % 4]; else byArm = textures[(first + 1) % 4];
  for (uint i = 0; i < first % 2 + 3; ++i) {
    if (i == x % 4) byTrip = textures[i];
  }
  return read(byArm, uv) + 2 * read(byTrip, uv);
#endif
}

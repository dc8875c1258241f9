// Samples of chosen textures stand in the header, the body and the continue construct of loops that swap them.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded tolerance=0.02
Texture2D a, b;
SamplerState s;
cbuffer Settings { uint count; };

#ifdef LEGAL
#define TEXTURE bool
#define A true
#define B false
#define READ(t, uv) (t ? a.Sample(s, uv) : b.Sample(s, uv))
#else
#define TEXTURE Texture2D
#define A a
#define B b
#define READ(t, uv) t.Sample(s, uv)
#endif

float4 main(float4 position : SV_Position) : SV_Target {
  const float2 uv = position.xy * 0.04;
  TEXTURE t = A;
  TEXTURE u = B;
  if ((uint(position.x) & 1) != 0) { t = B; u = A; }
  float4 sum = 0;
  uint i = 0;
  do {
    sum += READ(t, uv);
    TEXTURE old = t;
    t = u;
    u = old;
  } while (++i < count % 5);
  for (uint j = 0; j < count % 4; sum = sum * 0.5 + READ(u, uv * 2), ++j) {
    if (j == 1) { u = t; continue; }
    t = A;
  }
  return sum;
}

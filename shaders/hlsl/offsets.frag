// Offsets become constant by inlining, by unrolling two loops against their hints, and by a branch for each value that
// a condition or a table can give them.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded tolerance=0.02
// check-not: OpLoopMerge
// check-count: 8 OpImageSample
// flags: -Os
// flags: --legalize-hlsl
Texture2D t;
SamplerState s;
cbuffer Settings { uint which; };
static const int2 kTaps[3] = {int2(-2, 0), int2(1, 1), int2(1, -3)};

#ifdef LEGAL
#define tap(uv, offset) t.Sample(s, uv, offset)
#else
float4 tap(float2 uv, int2 offset) { return t.Sample(s, uv, offset); }
#endif

float4 main(float4 position : SV_Position) : SV_Target {
  const float2 uv = position.xy * 0.03;
  const bool isOdd = (uint(position.x) & 1) != 0;
#ifdef LEGAL
  float4 sum = tap(uv, int2(1, 0)) + tap(uv, int2(2, 0)) + tap(uv, int2(2, 1));
  const float4 taps[3] = {tap(uv, int2(-2, 0)), tap(uv, int2(1, 1)), tap(uv, int2(1, -3))};
  const float4 odd = tap(uv, int2(-1, 2)), even = tap(uv, int2(3, 2));
  return sum + 2 * taps[which % 3] + 3 * (isOdd ? odd : even);
#else
  float4 sum = 0;
  [loop] for (int x = 1; x <= 2; ++x) {
    [loop] for (int y = 0; y < x; ++y) sum += tap(uv, int2(x, y));
  }
  return sum + 2 * tap(uv, kTaps[which % 3]) + 3 * tap(uv, int2(isOdd ? -1 : 3, 2));
#endif
}

// No formula gives the counts of these loops, so their trips are folded one by one.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded tolerance=0.02
// check-not: OpLoopMerge
// check-count: 12 OpImageSample
Texture2D t;
SamplerState s;

#define TAP(x, y) t.Sample(s, uv, int2(x, y))

float4 main(float4 position : SV_Position) : SV_Target {
  const float2 uv = position.xy * 0.03;
#ifdef LEGAL
  return TAP(-1, 0) + TAP(0, 0) + TAP(1, 0) + TAP(-1, 1) + TAP(0, 1) + TAP(1, 1) + TAP(1, -2) + TAP(2, -2) + TAP(4, -2) +
         TAP(-1, 2) + TAP(0, 3) + TAP(1, 4);
#else
  float4 sum = 0;
  for (int i = -1; i != 2; ++i) sum += TAP(i, 0);
  for (float x = -1; x <= 1; x += 1) sum += TAP(x, 1);
  for (int step = 1; step < 8; step *= 2) sum += TAP(step, -2);
  for (int2 offset = int2(-1, 2); offset.x < 2; offset += 1) sum += t.Sample(s, uv, offset);
  return sum;
#endif
}

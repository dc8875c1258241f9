// Each trip interpolates another input, so the loop is unrolled, also where size counts.
// glslang: -D -e main -Od --amb --aml
// check-count: 2 InterpolateAtCentroid
// flags: -Os
// check: InterpolateAtCentroid %first
// check-then: InterpolateAtCentroid %second
float4 main(float4 first : COLOR0, float4 second : COLOR1) : SV_Target {
  float4 sum = 0, copy = first;
  [loop] for (int i = 0; i < 2; ++i) {
    sum += EvaluateAttributeAtCentroid(copy);
    copy = second;
  }
  return sum;
}

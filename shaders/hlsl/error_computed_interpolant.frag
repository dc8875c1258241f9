// Only a copy of an input can be interpolated.
// glslang: -D -e main -Od --amb --aml -g
// check-error: shader.frag:6.*computed from 'tint', and is no copy of an input
float4 main(float4 tint : COLOR0) : SV_Target {
  float4 squared = tint * tint;
  return EvaluateAttributeAtSample(squared, 1);
}

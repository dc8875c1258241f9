// The copy was made in some trip of a loop, whose index is gone by the time of the interpolation.
// glslang: -D -e main -Od --amb --aml
// check-error: cannot legalize: the interpolated value
cbuffer Settings { uint count, wanted; };

float4 main(float4 list[2] : TEXCOORD0) : SV_Target {
  float4 copies[1];
  for (uint i = 0; i < count; ++i) {
    if (i == wanted) copies[0] = list[i];
  }
  return EvaluateAttributeAtSample(copies[count / 8], 1);
}

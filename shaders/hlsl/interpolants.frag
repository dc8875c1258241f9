// Interpolants are traced through a struct, a call, a swizzle, a branch and an array that a pixel indexes.
// glslang: -D -e main -Od --amb --aml
// reference: hlsl/interpolants.legal.frag
// run: seeded
// check: InterpolateAtOffset
// flags: --legalize-hlsl
struct Inputs { float4 a : COLOR0; float4 b : COLOR1; float2 list[2] : TEXCOORD0; };

float2 shifted(float2 value) { return EvaluateAttributeSnapped(value, int2(3, -2)); }

float4 main(Inputs inputs, float4 position : SV_Position) : SV_Target {
  const uint x = uint(position.x), y = uint(position.y);
  float2 chosen = inputs.a.zx;
  [branch] if (x % 2 == 0) chosen = float2(inputs.b.y, inputs.a.w);
  return float4(shifted(chosen), shifted(inputs.list[y % 2]));
}

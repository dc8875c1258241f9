// An offset from a buffer cannot be made constant. The error names the texture and the line.
// glslang: -D -e main -Od --amb --aml -g
// check-error: shader.frag:11.*the offset into 'shadows' is not constant
// flags: --legalize-hlsl
// check-error: shader.frag:11.*the offset into 'shadows' is not constant
Texture2D shadows;
SamplerState s;
cbuffer Settings { int2 shift; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return shadows.Sample(s, uv, shift);
}

// A branch that all invocations take alike picks the texture, so each arm samples as the source does.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded
// check-count: 2 OpImageSampleImplicitLod
// flags: --legalize-hlsl
// check-count: 2 OpImageSampleImplicitLod
Texture2D a, b;
SamplerState s;
cbuffer Settings { uint which; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
#ifdef LEGAL
  return (which & 1) != 0 ? a.Sample(s, uv) : b.Sample(s, uv);
#else
  Texture2D t;
  if ((which & 1) != 0) t = a; else t = b;
  return t.Sample(s, uv);
#endif
}

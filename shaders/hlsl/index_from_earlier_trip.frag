// The array is too long for a branch on each element, so the shader is told what its index must keep to.
// glslang: -D -e main -Od --amb --aml -g
// check-message: shader.frag:11.*the index into 'textures' must be uniform where the resource is used
Texture2D textures[1000];
SamplerState s;
cbuffer Settings { uint count; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D t = textures[0];
  for (uint i = 0; i < count; ++i) {
    if (uv.x > i) t = textures[i];
  }
  return t.SampleLevel(s, uv, 0);
}

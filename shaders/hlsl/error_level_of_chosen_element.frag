// A query of the level must run for each texture that a quad picks, and an index may be out of range in the pixels
// that do not pick it.
// glslang: -D -e main -Od --amb --aml -g
// check-error: shader.frag:13.*the uses of '(textures|other)' cannot be traced to one resource each
Texture2D textures[4];
Texture2D other;
SamplerState s;
cbuffer Settings { uint index; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D t = other;
  if (uv.x > 0.5) t = textures[index];
  return t.CalculateLevelOfDetail(s, uv);
}

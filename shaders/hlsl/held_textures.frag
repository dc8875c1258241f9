// Textures pass through a static, a struct, a result, an out parameter and a local array, and a loop swaps them.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded
// want: no-calls no-private
// flags: --legalize-hlsl
// flags: -Os
Texture2D a, b, c;
SamplerState s;

#ifdef LEGAL
#define TEXTURE uint
#define A 0
#define B 1
#define C 2
float4 read(uint t, float2 uv) {
  return t == A ? a.SampleLevel(s, uv, 0) : t == B ? b.SampleLevel(s, uv, 0) : c.SampleLevel(s, uv, 0);
}
#else
#define TEXTURE Texture2D
#define A a
#define B b
#define C c
float4 read(Texture2D t, float2 uv) { return t.SampleLevel(s, uv, 0); }
#endif

struct Material { TEXTURE albedo; float weight; TEXTURE detail; };
static TEXTURE current;

TEXTURE pick(uint key) {
  if (key == 0) return A;
  if (key == 1) return B;
  return C;
}

void swap(inout TEXTURE x, inout TEXTURE y) {
  TEXTURE old = x;
  x = y;
  y = old;
}

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  const uint x = uint(position.x), y = uint(position.y);
  Material material;
  material.albedo = pick(x % 3);
  material.weight = 2;
  material.detail = C;
  current = B;
  float4 sum = 0;
  for (uint i = 0; i < y % 4; ++i) {
    sum += read(material.albedo, uv) * material.weight + read(current, uv);
    swap(material.albedo, material.detail);
    if (i == x % 2) current = material.albedo;
  }
  TEXTURE table[3];
  table[0] = current;
  table[1] = A;
  table[2] = material.detail;
  return sum + 3 * read(table[(x + y) % 3], uv);
}

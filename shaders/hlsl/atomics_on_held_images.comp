// An atomic takes the address of its image, so nothing loads the parameter, the local or the member that holds it.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded
// check-not: OpVariable .* Function
// check-count: 4 OpImageTexelPointer %\w+ %[abc]\b
// flags: --legalize-hlsl
RWTexture2D<uint> a, b, c;

#ifndef LEGAL
struct Holder { RWTexture2D<uint> image; };
void add(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 7); }
#endif

[numthreads(4, 4, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  const uint2 at = id.xy;
#ifdef LEGAL
  InterlockedAdd(a[at], 1);
  InterlockedAdd(b[at], 20);
  InterlockedAdd(c[at], 7);
  InterlockedAdd(c[at.yx], 300);
#else
  RWTexture2D<uint> image = a;
  InterlockedAdd(image[at], 1);
  image = b;
  InterlockedAdd(image[at], 20);
  add(c, at);
  Holder holder;
  holder.image = c;
  InterlockedAdd(holder.image[at.yx], 300);
#endif
}

// Stores, atomics and queries reach only the image that each invocation picks.
// glslang: -D -e main -Od --amb --aml
// reference: -DLEGAL
// run: seeded
RWTexture2D<uint> a, b;

#define UPDATE(image) { uint w, h; image.GetDimensions(w, h); image[id.xy] = image[id.xy] + w; InterlockedAdd(image[id.xy], 3); }

[numthreads(4, 4, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  const bool isOdd = ((id.x ^ id.y) & 1) != 0;
#ifdef LEGAL
  if (isOdd) UPDATE(a) else UPDATE(b)
#else
  RWTexture2D<uint> image = b;
  if (isOdd) image = a;
  UPDATE(image)
#endif
}

// An array of structs that is gathered from one array for each field is read from those. One with a field out of order
// is not.
// run: data=u32 groups=1,1,1
// check-count: 1 OpVariable .* Function
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint keys[2]; uvec2 spans[2]; };
layout(binding = 1) buffer Out { uint dst[]; };
struct Item { uint key; uvec2 span; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  Item items[2] = Item[](Item(keys[0], spans[0]), Item(keys[1], spans[1]));
  Item crossed[2] = Item[](Item(keys[0], spans[1]), Item(keys[1], spans[0]));
  Item item = items[i & 1];
  dst[i] = item.key + item.span.x * 3 + items[i / 2 & 1].span.y * 5 + crossed[i & 1].span.x;
}

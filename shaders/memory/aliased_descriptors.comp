// Two descriptors of one array may be the same buffer at different offsets, so word i + 1 of one can be word i of the
// other. Within one descriptor they are apart.
// flags: --assume-aliasing -O
// check-count: 3 OpLoad %float
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float words[]; } data[2];
layout(binding = 1) restrict buffer Out { float sums[2]; };
layout(push_constant) uniform Push { uint i; };
void main() {
  float before = data[0].words[i];
  data[1].words[i + 1] = 1;
  sums[0] = before + data[0].words[i];

  before = data[1].words[i];
  data[1].words[i + 2] = 2;
  sums[1] = before + data[1].words[i];
}

// Lanes and branches share one load of an input. A uniform buffer is not read outside the branches that guard it.
// run: seeded
// flags: --mem2reg --share-loads
// check-count: 1 OpLoad %v4float
// check-count: 2 OpLoad %float
#version 450
layout(location = 0) in vec4 uv;
layout(location = 0) out float shade;
layout(binding = 0) uniform Optional { float scale; };
void main() {
  shade = 0;
  if (uv.x > 4) shade = uv.z * scale;
  if (uv.y > 9) shade = uv.z + scale;
}

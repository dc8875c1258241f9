// An output that is written by lanes and read back is stored once on each way out.
// run: seeded
// flags: --promote-outputs --mem2reg
// check-count: 2 OpStore
#version 450
layout(location = 0) in vec4 albedo;
layout(location = 0) out vec4 color;
void main() {
  color.rgb = albedo.bgr;
  color.a = 1;
  if (albedo.x > albedo.y) return;
  if (albedo.z > albedo.w) color *= 0.5;
  color.g += color.r;
}

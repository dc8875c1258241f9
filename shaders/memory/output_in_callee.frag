// An output that a callee uses stays where the callee finds it.
// run: seeded
// flags: --promote-outputs --mem2reg
#version 450
layout(location = 0) in vec4 albedo;
layout(location = 0) out vec4 color;
void darken() { color *= 0.5; }
void main() {
  color.rgb = albedo.bgr;
  color.a = 1;
  darken();
  color.g += color.r;
}

// A factor that all lanes share needs no vector, and without that saving these two lanes would not pay.
// run: data=f32
// flags: --mem2reg --simplify --vectorize
// check: OpVectorTimesScalar %v2float
// check-not: OpFMul|OpCompositeConstruct
#version 450
layout(binding = 0) buffer Data { vec2 a; float s; float dst; };
void main() {
  vec2 p = a;
  float t = s;
  dst = max(p.x * t, p.y * t);
}

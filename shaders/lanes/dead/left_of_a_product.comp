// Each lane of v * m depends on all lanes of v, and each lane of m * v on all columns of m.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check-count: 2 Floor
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; float s; float first; float second; };
void main() {
  first = (vec2(s, floor(s)) * mat2(a, b)).x;
  second = (mat2(a, floor(b)) * b * vec2(s, 2)).x;
}

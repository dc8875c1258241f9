// A lane of v * m and a column of m * n each depend on one column of the right operand.
// run: data=f32
// flags: --mem2reg --simplify --dead-lanes
// check-not: Sin|Cos
// check-count: 2 Floor
#version 450
layout(binding = 0) buffer Data { vec2 a; vec2 b; mat2 m; float lane; vec2 column; };
void main() {
  lane = (a * mat2(floor(b), sin(b))).x;
  column = (m * mat2(cos(a), floor(a)))[1];
}

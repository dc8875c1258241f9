// The angle is a select of constants here, and a phi where a branch also sets the colour. Folding the sine in only one
// of two such modules would give their positions different bits.
// check: OpExtInst %float %\w+ Sin
// check: OpExtInst %float %\w+ Cos
#version 460
layout(location = 0) in vec4 p;
invariant gl_Position;
void main() {
  float angle = p.w > 0.5 ? 0.3 : 1.1;
  gl_Position = vec4(p.x * cos(angle) - p.z * sin(angle), p.y, p.x * sin(angle) + p.z * cos(angle), 1);
}

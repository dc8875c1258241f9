// Emitting a vertex reads the outputs and leaves them undefined, so equal stores must be repeated.
// check-count: 4 OpStore
#version 450
layout(points) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) out float shade;
void main() {
  shade = 1;
  gl_Position = gl_in[0].gl_Position;
  EmitVertex();
  shade = 1;
  gl_Position = -gl_in[0].gl_Position;
  EmitVertex();
}

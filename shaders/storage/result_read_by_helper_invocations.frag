// A helper invocation's stores to a buffer do nothing, so it could not read the row back for the derivative.
// run: seeded buffer=0=30720xf32
// flags: --remarks
// check-message: stays a temporary: it is read, and a store to its target may be discarded
#version 450
struct Row { float cell[40]; };
layout(binding = 0) buffer Rows { Row rows[]; };
layout(location = 0) out vec4 color;
void main() {
  uvec2 pixel = uvec2(gl_FragCoord.xy);
  Row row;
  for (uint j = 0; j < 40; ++j) row.cell[j] = float(pixel.x * j);
  color = vec4(dFdx(row.cell[pixel.y % 40]));
  rows[pixel.y * 32 + pixel.x] = row;
}

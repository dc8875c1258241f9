// The host may bind less of a block than it declares. So `lights[200]` is not read without its guard, and `last` is not
// read up to its end. `first` lies before `count`, which is read anyway, so one load serves both branches.
// check-count: 4 OpAccessChain %_ptr_Uniform_\w*float %_ %int_[23]
// check-count: 1 OpAccessChain %_ptr_Uniform_\w*float %_ %int_0
#version 460
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Scene { vec4 first; uint count; vec4 lights[256]; vec4 last; };
layout(binding = 1) uniform sampler2D image;
void main() {
  color = vec4(count);
  if (uv.x > 0) color += texture(image, vec2(lights[200].x, lights[200].w) + first.xy);
  if (uv.y > 0) color *= texture(image, lights[200].zw + first.zw);
  if (count > 256) color -= last.x * last.y;
}

// An input that is interpolated at the sample makes the shader run for each sample, even if it is never read.
// check: OpMemberDecorate .* Sample
#version 450
layout(location = 0) in Varyings { sample vec4 tint; } unread[2];
layout(location = 0) out vec4 color;
void main() { color = gl_FragCoord; }

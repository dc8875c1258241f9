// A store before a demotion takes effect, and one after it does not.
// target-env: vulkan1.3
// check-count: 2 OpStore
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer Out { uint last; };
void main() {
  last = 1;
  if (gl_FragCoord.x > 2) demote;
  last = 2;
}

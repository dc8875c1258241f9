// Drivers extend an index by the signedness of its type, and behind a physical pointer nothing keeps it small.
// check: OpBitcast %int
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Push { Words middle; uint offset; };
void main() { middle.words[int(offset)] = 1; }

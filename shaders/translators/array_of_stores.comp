// SPIRV-Cross cannot write a whole array to a buffer in HLSL, so the stores are not combined.
// run: data=f32
// check-count: 4 OpStore
#version 450
layout(local_size_x=1) in;
layout(binding=0) buffer B { float a[4]; float x; };
void main() { float v = x; a[0]=v; a[1]=v*2; a[2]=v*3; a[3]=v*4; }

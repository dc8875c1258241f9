// Every invocation stores the same result, so none may count in the shared copy.
// run: buffer=0=128xu32 buffer=1=4xu32=3,0,1,1
// result: 0=3xu32=1,2,0
#version 460
layout(local_size_x=128) in;
struct H { uint c[40]; };
layout(binding=0) buffer O { uint o[]; };
layout(binding=1) readonly buffer I { uint n; uint v[]; };
shared H h;
void main(){ H l; for (uint j=0;j<40;++j) l.c[j]=0; for (uint j=0;j<n;++j) l.c[v[j]%40]+=1;
  h = l;   // every invocation stores the same value
  barrier(); o[gl_LocalInvocationIndex] = h.c[gl_LocalInvocationIndex%40]; }

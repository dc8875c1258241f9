// naga takes the signedness of a shift, a conversion or a bitwise operation from the types, so the cast stays.
// run: buffer=0=4xi32=-2,0,0,0
// result: 0=4xi32=-2,15,1333788672,2
// check-count: 1 OpBitcast %uint
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int i; uint high; float number; uint bit; };
void main() {
  high = uint(i) >> 28;
  number = float(uint(i));
  bit = uint(i) & 2u;
}

// The constants of a sum are added up, however far apart they stand.
// check-count: 3 OpIAdd
// run: buffer=0=3xi32=10,-200,0
// result: 0=3xi32=10,-200,-162
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int x, y, r; };
void main() { r = (x + 3) + (y + 4) + 5 + (x + 6); }

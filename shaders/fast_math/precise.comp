// NoContraction keeps a compensated sum, whose correction is zero among real numbers. It also keeps an operation from
// being merged into a user that is not precise.
// run: buffer=0=4xf32=16777216,1,0,0
// flags: --fast-math
// result: 0=4xf32=16777216,1,-1,15
// check-count: 2 OpFSub
// check-count: 2 OpFMul
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float sum, term, lost, scaled; };
void main() {
  precise float correction = ((sum + term) - sum) - term;
  precise float tripled = term * 3.0;
  lost = correction;
  scaled = tripled * 5.0;
}

// The flag keeps the release inside the loop. After the loop, it would wait for the invocations that wait for it.
// run: buffer=0=2xu32=0,0
// result: 0=2xu32=0,16
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) coherent buffer Counter { uint lock; uint count; };

void main() {
  for (;;) {
    bool done = false;
    if (atomicCompSwap(lock, 0u, 1u) == 0u) {
      count += 1u;
      atomicExchange(lock, 0u);
      done = true;
    }
    if (done) break;
  }
}

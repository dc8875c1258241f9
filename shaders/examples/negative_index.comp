// The index folds to a negative constant, which an access chain may not have, though its guard keeps it from use.
// run: data=u32 groups=1
#version 450
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  int i = 0;
  if (uint(i - 2) < uint(data.length())) data[1] = data[i - 2];
  data[0] = 1;
}

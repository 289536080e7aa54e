// Prints from a kernel, its child, and the kernels before and after them.
#ifndef __clang_analyzer__ // clang-tidy lacks our plugin.
__global__ void say(int turn) { printf("%d ", turn); }

__global__ void parent(int turn) {
  printf("%d ", turn);
  say<<<1, 1>>>(turn + 1);
  say<<<0, 1>>>(-1);
}

int main() {
  for (int turn = 0; turn < 9; turn += 3) {
    say<<<1, 1>>>(turn);
    parent<<<1, 1>>>(turn + 1);
  }
  say<<<1, 1>>>(9);
  return cudaDeviceSynchronize();
}
#endif

// The runtime before and after main, and in a child of fork.
// PROFILES: pocl intel level0 emulated
#include "check.h"

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__global__ void add(int *sum, int term) { *sum += term; }
__global__ void doubleIt(int *sum) { *sum *= 2; }

static int valueOf(const int *sum) {
  int value = 0;
  CHECK_OK(cudaMemcpy(&value, sum, sizeof value, cudaMemcpyDefault));
  return value;
}

static int statusOfChild(void (*body)()) {
  pid_t child = fork();
  if (child == 0) {
    alarm(300);
    body();
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child);
  return status;
}

/// Older than the drivers, so by C++'s rules it would be destroyed after them.
static struct Early {
  int *sum = nullptr;

  ~Early() {
    if (!sum)
      return;
    // The second has never been compiled.
    add<<<1, 1>>>(sum, 1);
    doubleIt<<<1, 1>>>(sum);
    CHECK(valueOf(sum) == 42);
    CHECK_OK(cudaFree(sum));
  }
} early;

static void begin() {
  CHECK_OK(cudaMalloc(&early.sum, sizeof(int)));
  CHECK_OK(cudaMemset(early.sum, 0, sizeof(int)));
  add<<<1, 1>>>(early.sum, 20);
}

static cudaStream_t stream;

static void childIsRefused() {
  add<<<1, 1, 0, stream>>>(early.sum, 1);
  CHECK_CODE(cudaGetLastError(), cudaErrorInitializationError);
  CHECK_CODE(cudaStreamSynchronize(stream), cudaErrorInitializationError);
  CHECK_CODE(cudaFree(early.sum), cudaErrorInitializationError);
  _exit(0);
}

int main() {
  CHECK(statusOfChild([] { std::thread([] { begin(), std::exit(0); }).join(); }) == 0);
  begin();
  CHECK_OK(cudaStreamCreate(&stream));
  add<<<1, 1, 0, stream>>>(early.sum, 0);
  CHECK(statusOfChild(childIsRefused) == 0);
}

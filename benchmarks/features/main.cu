#include "Feature.h"

int main(int count, char **words) {
  Selection selection{count, words};
  // A large GPU runs enough threads at once to fill the default heap.
  CHECK_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
  for (const auto &[name, body] : features)
    for (bool large : {false, true})
      if (Case run(selection, name, large); run.selected())
        body(run);
}

// Thrust's sort, reduce and scan. A plain C++ compiler builds the standard library's under the same names:
//   benchmarks/run thrust --compiler 'g++ -O3 -march=native -x c++'
#include "../Timing.h"

#include <numeric>
#include <random>
#include <vector>

#ifdef __CUDACC__
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace library = thrust;
using Vector = thrust::device_vector<unsigned>;
static void finish() { (void)cudaDeviceSynchronize(); }
#else
namespace library = std;
using Vector = std::vector<unsigned>;
static void finish() {}
#endif

static void require(const char *name, const Vector &got, const std::vector<unsigned> &wanted) {
  std::vector<unsigned> copy(got.size());
  library::copy(got.begin(), got.end(), copy.begin());
  if (copy == wanted)
    return;
  std::printf("%s gave a wrong result\n", name);
  std::exit(1);
}

int main(int count, char **words) {
  Selection selection{count, words};
  std::vector<unsigned> host(selection.scale() ? selection.scale() << 21 : 1 << 15), wanted(host.size());
  std::generate(host.begin(), host.end(), std::mt19937(1));
  Vector input(host), output(host.size());

  if (selection.includes("reduce")) {
    volatile unsigned sum = 0;
    measure(selection, "reduce", [&] { sum = library::reduce(input.begin(), input.end()); }, finish);
    require("reduce", Vector(std::vector<unsigned>{sum}), {std::accumulate(host.begin(), host.end(), 0u)});
  }
  if (selection.includes("scan")) {
    measure(selection, "scan", [&] { library::inclusive_scan(input.begin(), input.end(), output.begin()); }, finish);
    std::partial_sum(host.begin(), host.end(), wanted.begin());
    require("scan", output, wanted);
  }
  if (selection.includes("sort")) {
    auto sortCopy = [&] {
      library::copy(input.begin(), input.end(), output.begin());
      library::sort(output.begin(), output.end());
    };
    measure(selection, "sort", sortCopy, finish);
    std::sort(host.begin(), host.end());
    require("sort", output, host);
  }
}

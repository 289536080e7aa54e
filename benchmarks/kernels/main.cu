#include "Benchmark.h"

int main(int count, char **words) {
  Selection selection{count, words};
  for (const Benchmark *benchmark : Benchmark::all())
    if (selection.includes(benchmark->name))
      benchmark->body(Run(selection, benchmark->name));
}

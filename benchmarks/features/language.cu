// Ordinary C++ in kernels, checked against the same code on the host.
#include "Feature.h"

#define EVERYWHERE __host__ __device__

namespace {

struct Shape {
  EVERYWHERE virtual int grown(int size) const = 0;
};
struct Line : Shape {
  EVERYWHERE int grown(int size) const override { return size + 3; }
};
struct Square : Shape {
  EVERYWHERE int grown(int size) const override { return size * size % 1001; }
};

struct VirtualCalls {
  EVERYWHERE int operator()(int index) const {
    Line line;
    Square square;
    const Shape *shapes[] = {&line, &square};
    int size = index % 100;
    for (int i = 0; i < 8; i++)
      size = shapes[size % 2]->grown(size);
    return size;
  }
};

EVERYWHERE int halved(int value) { return value / 2; }
EVERYWHERE int tripled(int value) { return value * 3 + 1; }

struct PointerCalls {
  EVERYWHERE int operator()(int index) const {
    int (*steps[])(int) = {halved, tripled};
    for (int i = 0; i < 8; i++)
      index = steps[index % 2](index % 1000);
    return index;
  }
};

EVERYWHERE int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Recursion {
  EVERYWHERE int operator()(int index) const { return fibonacci(index % 7); }
};

struct NewAndDelete {
  EVERYWHERE int operator()(int index) const {
    int *volatile cell = new int(index);
    int value = *cell;
    delete cell;
    return value;
  }
};

struct WideIntegers {
  unsigned long long modulus;
  EVERYWHERE int operator()(int index) const {
    unsigned long long value = index + 0x9e3779b97f4a7c15;
    for (int i = 0; i < 4; i++)
      value = static_cast<unsigned __int128>(value) * value % modulus;
    return static_cast<int>(value);
  }
};

struct BitFields {
  EVERYWHERE int operator()(int index) const {
    struct {
      unsigned low : 5, middle : 11;
      int high : 16;
    } fields[4] = {};
    for (int i = 0; i < 8; i++) {
      auto &field = fields[(index + i) % 4];
      field.low += index;
      field.middle += field.low;
      field.high -= field.middle;
    }
    return fields[index % 4].high;
  }
};

} // namespace

FEATURE(virtual_calls) { timeThreads(run, VirtualCalls()); }
FEATURE(function_pointers) { timeThreads(run, PointerCalls()); }
FEATURE(recursion) { timeThreads(run, Recursion()); }
FEATURE(new_and_delete) { timeThreads(run, NewAndDelete()); }
FEATURE(int128) { timeThreads(run, WideIntegers{(1ull << 61) - 1}); }
FEATURE(bit_fields) { timeThreads(run, BitFields()); }

// Ordinary C++ in device code, and what NVIDIA's GPUs make of what C++ leaves undefined.
// FLAGS: --extended-lambda
// PROFILES: pocl intel threads limited
#include "check.h"

#include <climits>

struct Named {
  __device__ virtual int name() const { return 1; }
};
struct Sized {
  __device__ virtual int size() const = 0;
  __device__ int doubled() const { return 2 * size(); }
};
struct Small : Sized {
  __device__ int size() const override { return 3; }
};
struct Both : Named, Sized {
  int extra;
  __device__ explicit Both(int extra) : extra(extra) {}
  __device__ int name() const override { return 5; }
  __device__ int size() const override { return name() + extra; }
};

__device__ int square(int x) { return x * x; }
__device__ int negate(int x) { return -x; }
struct Entry {
  const char *name;
  int (*function)(int);
  const Entry *next;
};
__device__ Entry lasts[] = {{"square", square, nullptr}, {"negate", negate, nullptr}};
__device__ Entry entries[] = {{"first", nullptr, lasts + 1}, {"second", nullptr, lasts}};

__global__ void dispatch(int *out) {
  int t = threadIdx.x;
  Small small;
  Both both(t);
  const Sized *object = t % 2 ? static_cast<const Sized *>(&both) : &small;
  int (Sized::*member)() const = t % 3 ? &Sized::size : &Sized::doubled;
  const Entry *entry = entries[t % 2].next;
  out[2 * t] = (object->*member)();
  out[2 * t + 1] = entry->function(t) + entry->name[0];
}

void checkDispatch() {
  DeviceArray<int> out(2 * 40);
  dispatch<<<1, 40>>>(out);
  std::vector<int> got = out.read();
  for (int t = 0; t < 40; t++) {
    CHECK(got[2 * t] == (t % 2 ? 5 + t : 3) * (t % 3 ? 1 : 2));
    CHECK(got[2 * t + 1] == (t % 2 ? t * t + 's' : 'n' - t));
  }
}

struct __attribute__((packed)) Fields {
  int low : 3;
  unsigned middle : 21;
  long long wide : 45;
  bool flag : 1;
};

__host__ __device__ __int128 mix(__int128 x, Fields fields, int t) {
  fields.low += t, fields.middle *= 77 + t, fields.wide -= 1LL << t, fields.flag ^= t & 1;
  __int128 product = x * fields.wide + fields.low;
  auto bits = static_cast<unsigned __int128>(product);
  return (product / (fields.middle + 1)) ^ (product >> 3 * t) ^ static_cast<__int128>(bits % (x + t) + fields.flag);
}

template <class Body> __global__ void forEach(Body body) { body(threadIdx.x); }

void checkWideIntegers() {
  DeviceArray<__int128> array(40);
  __int128 *out = array, x = (__int128(0x1234) << 64) + 0x9abcdef012345;
  Fields fields = {-2, 123456, -9876543210, true};
  forEach<<<1, 40>>>([=] __device__(int t) { out[t] = mix(x, fields, t); });
  std::vector<__int128> got = array.read();
  for (int t = 0; t < 40; t++)
    CHECK(got[t] == mix(x, fields, t));
}

__global__ void beyondRanges(long long *out, float large) {
  int t = threadIdx.x;
  out += 5 * t;
  out[0] = 0xffffffffu >> t;
  out[1] = 1ull << 2 * t;
  out[2] = INT_MIN >> t;
  out[3] = static_cast<int>(large * static_cast<float>(t - 1));
  out[4] = static_cast<unsigned>(large * static_cast<float>(t - 1));
}

void checkBeyondRanges() {
  DeviceArray<long long> out(5 * 40);
  beyondRanges<<<1, 40>>>(out, 1e20f);
  std::vector<long long> got = out.read();
  for (int t = 0; t < 40; t++) {
    CHECK(got[5 * t] == 0xffffffffLL >> t);
    CHECK(got[5 * t + 1] == (t < 32 ? 1LL << 2 * t : 0));
    CHECK(got[5 * t + 2] == static_cast<long long>(INT_MIN) >> t);
    CHECK(got[5 * t + 3] == (t == 0 ? INT_MIN : t == 1 ? 0 : INT_MAX));
    CHECK(got[5 * t + 4] == (t < 2 ? 0 : UINT_MAX));
  }
}

int main() {
  checkDispatch();
  checkWideIntegers();
  checkBeyondRanges();
}

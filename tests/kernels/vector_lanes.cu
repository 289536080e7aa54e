// What the vectoriser has to get right when threads become lanes. Each case is a function of a thread's number that the
// host runs too, in blocks of several shapes.
// PROFILES: intel pocl
// FLAGS: -fno-strict-aliasing
#include "check.h"

#include <algorithm>
#include <cstring>

#define BOTH __host__ __device__

constexpr int inputs = 4096, outputsEach = 4;

/// Indices that are neighbours until they wrap, are clamped or start a new row.
struct Indices {
  BOTH static void run(int *out, const int *in, int i, int n) {
    unsigned before = i - 5u;
    int rows = n / 10;
    out[0] = (before < static_cast<unsigned>(n) ? in[before] : -1) + in[static_cast<unsigned char>(i + 200)];
    out[1] = in[2048 + static_cast<signed char>(i + 100)] - in[i < 3 ? 0 : i - 3] + in[n - 1 - i];
    out[2] = in[i % rows + 100 * (i / rows)] + in[i ^ n] + in[(i + n) % 1000];
    out[3] = in[i / 4] + in[3 * i + 1] + static_cast<int>(in[i] * 1000000007ll * 1000003 / (i + 1) % (n - 1));
  }
};

/// Signed divisions that may be negative, butterflies, and offsets that differ at a border.
struct Guesses {
  BOTH static void run(int *out, const int *in, int i, int n) {
    int shifted = i - n % 64 * 3;
    out[0] = in[2048 + shifted / 32 * 40 + shifted % 32] + in[2048 + shifted / 4] + in[2048 + shifted % 8];
    out[1] = in[(n % 7 * 64) ^ i] + in[(n % 256) & i] + in[n % 3 | i];
    out[2] = in[i + (i > n / 2)] + in[i + (i == n / 3 ? n : 0)];
    out[3] = in[(i & 480) * 3 + (i & 31)];
  }
};

/// Small tables are permuted, unless an index leaves one or it lies in two pages.
struct Tables {
  BOTH static void run(int *out, const int *in, int i, int n) {
    const auto &five = *reinterpret_cast<const int (*)[5]>(in + n);
    out[0] = in[n % 9 + (in[i] & 3)] + (in + 1020 + n % 2)[in[i] >> 12];
    out[1] = in[i] % 7 < 5 ? five[in[i] % 7] : 0;
  }
};

/// Neighbouring fields become one word, but not across a store that may change them.
struct Fields {
  BOTH static void run(int *out, const int *in, int i, int n) {
    const auto *bytes = reinterpret_cast<const unsigned char *>(in) + 4 * i + 1;
    const int *far = in + in[i] % 4000;
    int *same = out + in[i] % 2, *other = out + in[i + 1] % 3;
    auto *halves = reinterpret_cast<short *>(out + 3);
    same[1] = far[2] - far[1] * 3 + far[0] * 5;
    other[0] = bytes[3] + bytes[1] * 3 - bytes[2] * 5 + bytes[0] * 7;
    same[0] = n;
    int first = same[0];
    other[0] += i;
    halves[1] = static_cast<short>(same[1] % 999);
    halves[0] = static_cast<short>(first % 999);
  }
};

/// Each thread has a long record or walks along a row, so a gang transposes.
struct Rows {
  BOTH static void run(int *out, const int *in, int i, int n) {
    const int *five = in + 5 * i, *twelve = in + 12 * (i & 255);
    int sums[outputsEach] = {};
    for (int k = 0; k < 12; k++) {
      sums[0] += five[k % 5] * (k + 1);
      sums[1] += twelve[k] * (k + 1);
    }
    const unsigned length = n % 100;
    for (unsigned k = 0; k < length; k++)
      sums[2] = sums[2] / 2 + in[i % 90 * length + k];
    if (const auto *bytes = reinterpret_cast<const unsigned char *>(in) + in[i] % 4000; i % 3)
      for (int k = n % 40; k >= 0; k--)
        sums[3] = sums[3] / 3 + bytes[k] + in[i % 7 * 100 + k];
    std::memcpy(out, sums, sizeof sums);
  }
};

struct Record {
  short low, high;
  float weight;
  int key;
};

struct Structs {
  BOTH static void run(int *out, const int *in, int i, int) {
    Record record = reinterpret_cast<const Record *>(in)[i];
    int4 four = reinterpret_cast<const int4 *>(in)[i];
    const auto *bytes = reinterpret_cast<const unsigned char *>(in);
    record.high =
        static_cast<short>(record.high + bytes[in[i] % inputs] + reinterpret_cast<const short *>(in)[in[i] % inputs]);
    if (record.key % 5 == 0)
      reinterpret_cast<unsigned char *>(out)[in[i] % 16] = bytes[i];
    else if (record.key % 3)
      *reinterpret_cast<int4 *>(out) = {four.w, four.x + record.low, record.high, bytes[3 * i] + bytes[3 * i + 2]};
    else
      std::memcpy(out + 1, &record, sizeof record);
  }
};

/// Lanes leave loops at different times and by different ways.
struct Divergence {
  BOTH static void run(int *out, const int *in, int i, int n) {
    int value = in[i], trips = 0;
    for (int outer = 0; outer < i % 5; outer++)
      for (int inner = 0; inner < n; inner++, trips++) {
        value = in[(value + inner) % inputs];
        if (value % 37 == 0)
          goto done;
        if (value % 7 == 0)
          break;
        if (value % 101 == 0)
          return;
        out[0] += inner;
      }
    out[1] = 1;
  done:
    switch (value % 6) {
    case 0: out[2] = trips; break;
    case 1: out[2] = 1000 / (value % 6); [[fallthrough]];
    case 4: out[3] = in[i + trips % 2]; break;
    default: out[3] = value / (value % 6);
    }
  }
};

struct LocalArrays {
  BOTH static void run(int *out, const int *in, int i, int n) {
    int counts[40] = {}, first[8], second[8];
    Record records[5];
    for (int k = 0; k < n % 50; k++)
      counts[in[i + k] % 40] += k;
    for (int k = 0; k < 8; k++) {
      first[k] = in[i + k], second[k] = k * i;
      records[(k + i) % 5] = {static_cast<short>(k), static_cast<short>(i), 1, counts[k]};
    }
    const int *chosen = i % 3 ? first : second;
    out[0] = counts[n % 40] + counts[i % 40];
    out[1] = chosen[in[i] % 8];
    out[2] = records[n % 5].low + records[i % 5].high + records[in[i] % 5].key;
  }
};

__device__ int threadNumber() {
  return ((blockIdx.x * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <class Case> __global__ void each(int *out, const int *in, int n) {
  if (int i = threadNumber(); i < n)
    Case::run(out + outputsEach * i, in, i, n);
}

template <class Case> void compare(const std::vector<int> &in, dim3 block) {
  const int n = 731, threads = block.x * block.y * block.z;
  std::vector<int> expected(outputsEach * (n + threads));
  for (int i = 0; i < n; i++)
    Case::run(&expected[outputsEach * i], in.data(), i, n);
  DeviceArray<int> out(expected.size()), deviceIn(in);
  each<Case><<<n / threads + 1, block>>>(out, deviceIn, n);
  CHECK(out.read() == expected);
}

struct Totals {
  int sum, least, tickets, bins[7];
  float halves;
  unsigned wrapping;
};

__global__ void tally(Totals *totals, int *owners, const int *in, int n) {
  __shared__ int bins[7], ticket;
  if (threadIdx.x < 7)
    bins[threadIdx.x] = ticket = 0;
  __syncthreads();
  for (int i = threadNumber(); i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[in[i] % 7], 1);
    atomicMin(&totals->least, -in[i]);
    if (in[i] % 2) {
      owners[atomicAdd(&totals->tickets, 1)] += in[i];
      atomicAdd(&totals->halves, .5f);
      atomicSub(&ticket, in[i]);
      atomicInc(&totals->wrapping, 99);
    }
  }
  __syncthreads();
  if (threadIdx.x < 7)
    atomicAdd(&totals->bins[threadIdx.x], bins[threadIdx.x]);
  if (threadIdx.x == 0)
    atomicAdd(&totals->sum, -ticket);
}

void checkAtomics(const std::vector<int> &in, int threads) {
  Totals expected{};
  for (int value : in) {
    expected.bins[value % 7]++;
    expected.least = -value < expected.least ? -value : expected.least;
    if (value % 2)
      expected.tickets++, expected.halves += .5f, expected.sum += value;
  }
  expected.wrapping = expected.tickets % 100;
  DeviceArray<Totals> totals(1);
  DeviceArray<int> owners(inputs), deviceIn(in);
  tally<<<2, threads>>>(totals, owners, deviceIn, inputs);
  Totals got = totals.read()[0];
  CHECK(got.sum == expected.sum && got.least == expected.least && got.tickets == expected.tickets);
  CHECK(got.halves == expected.halves && got.wrapping == expected.wrapping);
  CHECK(std::equal(got.bins, got.bins + 7, expected.bins));
  for (int value : owners.read())
    expected.sum -= value;
  CHECK(expected.sum == 0);
}

/// The lanes that skip the barrier must have written before it opens.
__global__ void lateWriters(int *out, const int *in) {
  __shared__ int values[96];
  int t = threadIdx.x, next = 0;
  values[t] = -1;
  __syncthreads();
  for (int trip = 0; trip < 2 && in[t] % 3; trip++) {
    __syncthreads();
    next += in[(t + 1) % 96] % 3 ? 0 : values[(t + 1) % 96];
  }
  values[t] = t;
  out[t] = next;
}

void checkLateWriters(const std::vector<int> &in) {
  DeviceArray<int> out(96), deviceIn(in);
  lateWriters<<<1, 96>>>(out, deviceIn);
  std::vector<int> got = out.read();
  for (int t = 0; t < 96; t++)
    CHECK(got[t] == (in[t] % 3 && in[(t + 1) % 96] % 3 == 0 ? 2 * ((t + 1) % 96) : 0));
}

/// A row may be its own source, one place to the left.
template <class T> BOTH void smoothRow(T *to, const T *from, int length) {
  T sum = 0;
  for (int k = 0; k < length; k++)
    to[k] = sum = static_cast<T>((sum + from[k]) / 2);
}

template <class T> __global__ void smoothRows(T *values, int pitch, int shift, int rows) {
  if (int row = threadNumber(); row < rows) {
    smoothRow(values + row * pitch, values + row * pitch, pitch);
    smoothRow(values + row * pitch + shift, values + row * pitch, pitch - shift);
  }
}

template <class T> void checkRows(const std::vector<int> &in) {
  constexpr int pitch = 37, rows = 100;
  std::vector<T> expected(in.begin(), in.end());
  DeviceArray<T> values(expected);
  smoothRows<<<2, 64>>>(values.data(), pitch, 1, rows);
  for (T *row = expected.data(); row < &expected[rows * pitch]; row += pitch) {
    smoothRow(row, row, pitch);
    smoothRow(row + 1, row, pitch - 1);
  }
  CHECK(values.read() == expected);
}

struct alignas(16) Table {
  int entries[100];
};

/// The first table is read where it is, and each thread changes its own copy of the second.
__global__ void useTables(char, Table read, Table changed, int *out) {
  changed.entries[threadIdx.x] += threadIdx.x;
  out[threadIdx.x] = read.entries[99 - threadIdx.x] + changed.entries[threadIdx.x / 2];
}

void checkTables(const std::vector<int> &in) {
  Table table;
  std::copy_n(in.begin(), 100, table.entries);
  DeviceArray<int> out(100);
  useTables<<<1, 100>>>(0, table, table, out);
  std::vector<int> got = out.read();
  for (int t = 0; t < 100; t++)
    CHECK(got[t] == in[99 - t] + in[t / 2]);
}

int main() {
  std::vector<int> in(inputs);
  unsigned state = 1;
  for (int &value : in)
    value = static_cast<int>((state = state * 1664525 + 1013904223) >> 16);
  for (dim3 block : {dim3(128), dim3(100), dim3(12, 3, 2)}) {
    compare<Indices>(in, block);
    compare<Structs>(in, block);
  }
  compare<Guesses>(in, 128);
  compare<Tables>(in, 64);
  compare<Fields>(in, 64);
  compare<Rows>(in, 64);
  for (dim3 block : {dim3(8, 8), dim3(7)}) {
    compare<Divergence>(in, block);
    compare<LocalArrays>(in, block);
  }
  checkAtomics(in, 256);
  checkAtomics(in, 72);
  checkLateWriters(in);
  checkRows<unsigned char>(in);
  checkRows<long long>(in);
  checkTables(in);
}

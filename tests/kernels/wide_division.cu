// Quotients and remainders of 128-bit integers, with the digits that long division finds hardest.
// PROFILES: intel level0
#include "check.h"

#include <random>

using Wide = unsigned __int128;

struct Division {
  Wide dividend, divisor, quotient, remainder;
  __int128 signedQuotient, signedRemainder;

  __host__ __device__ void compute() {
    quotient = dividend / divisor;
    remainder = dividend % divisor;
    signedQuotient = __int128(dividend) / __int128(divisor);
    signedRemainder = __int128(dividend) % __int128(divisor);
  }
};

__global__ void divide(Division *divisions) { divisions[blockIdx.x * blockDim.x + threadIdx.x].compute(); }

int main() {
  std::mt19937 random(1);
  auto number = [&] {
    Wide value = 0;
    for (int digit = 0; digit < 4; digit++) {
      const unsigned long digits[] = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff, random(), random()};
      value = value << 32 | digits[random() % 8];
    }
    return value >> (random() % 2 ? random() % 128 : random() % 4 * 32);
  };
  std::vector<Division> divisions(1 << 16);
  for (Division &division : divisions)
    while (!division.divisor || (division.dividend == Wide(1) << 127 && !~division.divisor))
      division.dividend = number(), division.divisor = number();
  DeviceArray<Division> onDevice(divisions);
  divide<<<divisions.size() / 64, 64>>>(onDevice);
  for (const Division &got : onDevice.read()) {
    Division wanted = got;
    wanted.compute();
    CHECK(got.quotient == wanted.quotient && got.remainder == wanted.remainder);
    CHECK(got.signedQuotient == wanted.signedQuotient && got.signedRemainder == wanted.signedRemainder);
  }
}

// HIP's printf returns the length of its text, which the C library must agree with, and prints no null string.
// PROFILES: intel level0
#include "check.h"

#include <cmath>
#include <cstring>
#include <random>
#include <string>
#include <unistd.h>

struct Call {
  char format[32];
  int width;
  unsigned long long value;
};

/// The device reads each argument by its conversion, so one 64-bit word serves them all.
__global__ void print(const Call *calls, int *lengths, const char *missing) {
  const Call &call = calls[blockIdx.x];
  lengths[blockIdx.x] = printf(call.format, call.width, 7, call.value);
  if (blockIdx.x == 0)
    lengths[gridDim.x] = printf("<%s|%5.2s|%p>", missing, "abc", missing);
}

int main() {
  std::mt19937_64 random(1);
  auto among = [&](auto... choices) { return std::vector<std::string>{choices...}[random() % sizeof...(choices)]; };
  const double reals[] = {0,    0.5,       9.5,       9.995,  0.99999951, 99999.95, 999999.5,
                          1e-4, 9.9999e-5, 9.9999e99, 5e-324, 1e300,      HUGE_VAL};
  std::vector<Call> calls(3000);
  std::vector<int> expected;
  for (Call &call : calls) {
    bool real = random() % 2;
    std::string type = real ? among("f", "e", "g", "G", "a") : among("d", "u", "x", "o", "lld", "hhd", "hX", "c", "p");
    // With the # flag, the C library drops the zeros of a %g that rounds up to a power of ten.
    std::string format = "%*d%% %" + among("", "+", " ", "-", type == "g" || type == "G" ? "0" : "#") +
                         among("", "", "3", "12") + among("", ".0", ".2", ".5", ".20") + type;
    std::strcpy(call.format, format.c_str());
    call.width = int(random() % 9) - 4;
    call.value = random() % 8 ? random() >> random() % 64 : 0;
    double number = (random() % 2 ? reals[random() % std::size(reals)] : call.value / 1024.0) * (random() % 2 ? 1 : -1);
    if (real)
      std::memcpy(&call.value, &number, sizeof number);
    expected.push_back(real ? std::snprintf(nullptr, 0, call.format, call.width, 7, number)
                            : std::snprintf(nullptr, 0, call.format, call.width, 7, call.value));
  }
  const std::string last = "<|   ab|(nil)>";
  expected.push_back(last.size());

  FILE *output = tmpfile();
  int screen = dup(STDOUT_FILENO);
  dup2(fileno(output), STDOUT_FILENO);
  DeviceArray<int> lengths(expected.size());
  print<<<calls.size(), 1>>>(DeviceArray<Call>(calls), lengths, nullptr);
  std::vector<int> got = lengths.read();
  std::fflush(stdout);
  dup2(screen, STDOUT_FILENO);

  for (size_t i = 0; i < calls.size(); i++)
    if (got[i] != expected[i])
      std::printf("%s of %#llx: %d, not %d\n", calls[i].format, calls[i].value, got[i], expected[i]);
  CHECK(got == expected);
  std::string text(lseek(fileno(output), 0, SEEK_END), '\0');
  CHECK(pread(fileno(output), text.data(), text.size(), 0) > 0 && text.find(last) != std::string::npos);
}

// How long hipcc takes for a three-line program, and hipRTC for its kernel, in milliseconds.
// usage: compile_time HIPCC
#include "../tests/support/check.h"

#include <hip/hiprtc.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <spawn.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

template <class Step> void report(const char *name, Step step) {
  std::vector<double> times;
  for (int round = 0; round < 9; round++) {
    auto start = std::chrono::steady_clock::now();
    step();
    times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  std::printf("%s %.1f\n", name, times[times.size() / 2]);
}

void compileAtRunTime(const std::string &source) {
  hiprtcProgram program;
  CHECK_OK(hiprtcCreateProgram(&program, source.c_str(), "kernel", 0, nullptr, nullptr));
  CHECK_OK(hiprtcCompileProgram(program, 0, nullptr));
  CHECK_OK(hiprtcDestroyProgram(&program));
}

int main(int count, char **words) {
  std::string folder = std::filesystem::temp_directory_path() / "compile-time-XXXXXX";
  CHECK(count == 2 && mkdtemp(folder.data()));
  std::string kernel = "__global__ void fill(int *out) { *out = threadIdx.x; }\n";
  std::string source = folder + "/three.hip", program = folder + "/three";
  std::ofstream(source) << "#include <hip/hip_runtime.h>\n" << kernel << "int main() { fill<<<1, 1>>>(nullptr); }\n";
  report("hipcc", [&] {
    const char *command[] = {words[1], "-O2", source.c_str(), "-o", program.c_str(), nullptr};
    pid_t child;
    int status;
    CHECK_OK(posix_spawnp(&child, words[1], nullptr, nullptr, const_cast<char **>(command), environ));
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  });
  // The comment makes each source one that no cache has seen.
  report("hiprtc", [&] { compileAtRunTime(kernel += "// " + folder + "\n"); });
  report("hiprtc_cached", [&] { compileAtRunTime(kernel); });
  std::filesystem::remove_all(folder);
}

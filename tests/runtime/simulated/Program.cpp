#include "Program.h"

#include "check.h"
#include "image/FatBinary.h"

#include <algorithm>
#include <filesystem>
#include <sys/wait.h>
#include <unistd.h>

extern "C" void *__hipRegisterFatBinary(const void *wrapper);
extern "C" int __hipRegisterFunction(void *image, const void *stub, const char *name);

/// Mirrors look for changes while their owners make them, and look again later.
extern "C" __attribute__((visibility("default"))) const char *__tsan_default_suppressions() {
  return "race:forChanges";
}

namespace simulator {
namespace {

/// Each one's address stands for its kernel.
constexpr const char *names[] = {"mix",    "blend",       "crash",       "hang",       "slow",
                                 "babble", "unsupported", "crashDriver", "hangDriver", "refused"};

[[gnu::constructor]] void registerKernels() {
  chip::Manifest manifest{.segment = {.size = 16, .initializers = {{0, {1, 2, 3}}}}};
  for (const char *name : names)
    manifest.kernels.push_back({name, {{0, sizeof(Mix)}}, sizeof(Mix)});
  static const auto *bytes = new chip::Bytes(chip::writeFatBinary(manifest, {}));
  const void *wrapper[] = {nullptr, bytes->data()};
  void *image = __hipRegisterFatBinary(wrapper);
  for (const auto &name : names)
    __hipRegisterFunction(image, &name, name);
}

} // namespace

cudaError_t launch(const std::string &kernel, cudaStream_t stream, Mix mix) {
  void *argument = &mix;
  return cudaLaunchKernel(static_cast<const void *>(std::ranges::find(names, kernel)), 1, 1, &argument, 0, stream);
}

void launchMix(cudaStream_t stream, unsigned *to, const unsigned *from, unsigned salt) {
  CHECK_OK(launch("mix", stream, {to, from, salt}));
}

int inChild(const std::function<void()> &body) {
  std::fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    body();
    std::exit(0);
  }
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

TemporaryFolder::TemporaryFolder() : path(std::filesystem::temp_directory_path() / "chip test XXXXXX") {
  CHECK(mkdtemp(path.data()));
}

TemporaryFolder::~TemporaryFolder() { std::filesystem::remove_all(path); }

} // namespace simulator

// Stands in for chip-jit. A kernel's name says what happens to its compilation.
#include "Simulator.h"
#include "image/JitProtocol.h"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <unistd.h>

using namespace chip;

int main() {
  auto openFiles = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  serveKernels(STDIN_FILENO, [&](const JitKey &key, const std::function<Bytes()> &fetchModule) -> JitReply {
    fetchModule();
    if (const char *diary = std::getenv("FAKE_JIT_DIARY"))
      std::ofstream(diary, std::ios::app) << key.kernel << ' ' << getpid() << ' ' << openFiles << '\n';
    if (key.kernel == "crash")
      raise(SIGKILL);
    if (key.kernel == "hang")
      pause();
    if (key.kernel == "slow")
      usleep(2'300'000);
    if (key.kernel == "babble")
      return {JitReply::Failed, std::to_string(write(STDIN_FILENO, "this is not the header of a frame", 32))};
    if (key.kernel == "unsupported")
      return {JitReply::Unsupported, "it needs a flux capacitor"};
    simulator::Code code = key.kernel == "crashDriver"  ? simulator::CrashesDriver
                           : key.kernel == "hangDriver" ? simulator::HangsDriver
                           : key.kernel == "refused"    ? simulator::RefusedByDriver
                                                        : simulator::Builds;
    return {.kernel = {.code = {code, 2, 3, 4}}};
  });
}

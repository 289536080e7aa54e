// The runtime and its JIT helper: crashes, hangs, the cache, and what the program must not notice.
#include "Program.h"
#include "check.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace simulator;
namespace fs = std::filesystem;

namespace {

struct Compilation {
  std::string kernel;
  pid_t helper;
  int openFiles;
};

/// Since the last call.
std::vector<Compilation> compilations() {
  std::vector<Compilation> list;
  std::ifstream diary(std::getenv("FAKE_JIT_DIARY"));
  for (Compilation line; diary >> line.kernel >> line.helper >> line.openFiles;)
    list.push_back(line);
  fs::remove(std::getenv("FAKE_JIT_DIARY"));
  return list;
}

cudaError_t run(const std::string &kernel) {
  DeviceArray<unsigned> word(std::vector<unsigned>{1});
  cudaError_t code = launch(kernel, nullptr, {word, word, 10});
  CHECK_CODE(cudaGetLastError(), code);
  CHECK(word.read()[0] == (code ? 1 : 42));
  return code;
}

void runMix() { CHECK_OK(run("mix")); }

void runEightRanks() {
  for (int doubling = 0; doubling < 3; doubling++)
    CHECK(fork() >= 0);
  runMix();
  for (int status; wait(&status) > 0;)
    CHECK(status == 0);
}

size_t compilationsIn(const std::function<void()> &program) {
  CHECK(inChild(program) == 0);
  return compilations().size();
}

bool ends(pid_t process) {
  for (int attempt = 0; attempt < 1000; attempt++) {
    std::string number, name, state;
    if (!(std::ifstream("/proc/" + std::to_string(process) + "/stat") >> number >> name >> state) || state == "Z")
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

std::string contentOf(const fs::path &path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  return text;
}

void failuresAreErrorsOfOneKernel(const fs::path &folder) {
  static volatile sig_atomic_t childSignals = 0;
  fs::path log = folder / "stderr";
  CHECK(inChild([&] {
          dup2(open(log.c_str(), O_WRONLY | O_CREAT, 0600), STDERR_FILENO);
          setenv("CHIP_JIT_TIMEOUT", "2", 1);
          std::signal(SIGCHLD, [](int) { childSignals = 1; });
          // A timer must not keep a timeout from passing.
          std::signal(SIGPROF, [](int) {});
          std::jthread timer([caller = pthread_self()](const std::stop_token &stop) {
            for (; !stop.stop_requested(); usleep(10'000))
              pthread_kill(caller, SIGPROF);
          });
          for (const char *kernel : {"crash", "hang", "babble", "crash", "crashDriver", "hangDriver", "refused"})
            CHECK_CODE(run(kernel), cudaErrorNoKernelImageForDevice);
          CHECK_CODE(run("unsupported"), cudaErrorNotSupported);
          runMix();
          CHECK(wait(nullptr) == -1 && errno == ECHILD && !childSignals);
        }) == 0);
  for (const char *message : {"kernel unsupported cannot run on Discrete GPU: it needs a flux capacitor",
                              "kernel crashDriver cannot run on Discrete GPU: the driver's compiler crashed",
                              "the driver's compiler gave no usable answer", "the driver's log"})
    CHECK(contentOf(log).find(message) != std::string::npos);
  auto list = compilations();
  CHECK(list.size() == 8);
  // The standard three, and the one with which it counts them.
  for (const Compilation &compilation : list)
    CHECK(compilation.openFiles == 4 && ends(compilation.helper));
}

void slowCompilationsAreAnnounced() {
  int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  CHECK(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
  compilationsIn([&] {
    dup2(screen, STDERR_FILENO);
    CHECK_OK(run("slow"));
  });
  char text[200] = {};
  CHECK(read(terminal, text, sizeof text - 1) > 0 && std::string(text).starts_with("CHIP: compiling slow"));
}

void lastRunsKernelsArePrefetched(const fs::path &folder) {
  setenv("CHIP_MODULE_CACHE_DIR", (folder / "prefetching").c_str(), 1);
  CHECK(compilationsIn([] { runMix(), CHECK_OK(run("blend")); }) == 2);
  CHECK(compilationsIn([] {
          runMix();
          while (kernelsLoaded() < 2)
            std::this_thread::yield();
          CHECK_OK(run("blend"));
          CHECK(kernelsLoaded() == 2);
        }) == 0);
}

void theCacheCostsTimeAndNothingElse(const fs::path &folder) {
  fs::path cache = folder / "cache";
  setenv("CHIP_MODULE_CACHE_DIR", cache.c_str(), 1);
  CHECK(compilationsIn(runEightRanks) == 1);
  CHECK(compilationsIn(runMix) == 0);
  CHECK(fs::status(cache).permissions() == fs::perms::owner_all);

  for (const auto &entry : fs::directory_iterator(cache))
    fs::resize_file(entry, entry.file_size() / 2);
  CHECK(compilationsIn([] {
          // A disk that fills up in the middle of the entry. The helper's diary needs less.
          rlimit little{32, RLIM_INFINITY};
          std::signal(SIGXFSZ, SIG_IGN);
          setrlimit(RLIMIT_FSIZE, &little);
          runMix();
        }) == 1);
  CHECK(compilationsIn(runMix) == 1);
  CHECK(compilationsIn(runMix) == 0);

  setenv("SIMULATOR_UPGRADED", "1", 1);
  CHECK(inChild([] {
          // With no room at all, the first write to the cache kills the process.
          rlimit none{0, 0};
          setrlimit(RLIMIT_CORE, &none);
          setrlimit(RLIMIT_FSIZE, &none);
          runMix();
        }) == 128 + SIGXFSZ);
  CHECK(compilationsIn(runMix) == 1);
  CHECK(compilationsIn(runMix) == 0);

  setenv("CHIP_MODULE_CACHE_DIR", (folder / "stderr" / "below a file").c_str(), 1);
  CHECK(compilationsIn(runMix) == 1);
  for (const char *name : {"CHIP_MODULE_CACHE_DIR", "XDG_CACHE_HOME", "HOME"})
    unsetenv(name);
  CHECK(compilationsIn(runMix) == 1);
}

} // namespace

int main() {
  TemporaryFolder folder;
  setenv("FAKE_JIT_DIARY", (folder.path + "/diary").c_str(), 1);
  setenv("CHIP_DISABLE", "specialization", 1);
  failuresAreErrorsOfOneKernel(folder.path);
  slowCompilationsAreAnnounced();
  lastRunsKernelsArePrefetched(folder.path);
  theCacheCostsTimeAndNothingElse(folder.path);
}

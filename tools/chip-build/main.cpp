// Runs a driver's compiler for the runtime: see jit/DriverCompiler.h. Each request is code, and each answer the
// driver's binary, or nothing where the program had better build that code itself.
#include "core/Discovery.h"
#include "image/Frames.h"

#include <cstdio>
#include <unistd.h>

using namespace chip;

static Bytes build(backend::Context *context, ByteView code, const std::string &flags) try {
  return context ? context->build(code, flags)->nativeBinary() : Bytes();
} catch (const backend::Error &) {
  return {};
}

static std::unique_ptr<backend::Context> open(const backend::Discovery &discovery, char **words) try {
  for (const auto &device : discovery.devices)
    if (const backend::DeviceInfo &info = device->info();
        info.platform == words[1] && info.name == words[2] && info.driverVersion == words[3])
      return device->open(info.memoryStrategies.at(0));
  return nullptr;
} catch (const backend::Error &error) {
  std::fprintf(stderr, "chip-build: %s\n", error.what());
  return nullptr;
}

int main(int count, char **words) {
  if (count != 5 && count != 6) {
    std::fputs("usage: chip-build PLATFORM DEVICE DRIVER_VERSION FLAGS [cautious] (started by libCHIP.so)\n", stderr);
    return 2;
  }
  prepareCompilers(options(), count == 6);
  backend::Discovery discovery = discoverDevices(options());
  std::unique_ptr<backend::Context> context = open(discovery, words);
  serveRequests(STDIN_FILENO,
                [&] { sendFrame(STDIN_FILENO, 0, build(context.get(), receiveFrame(STDIN_FILENO).body, words[4])); });
}

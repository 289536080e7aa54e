#include "Offline.h"
#include "Profiles.h"
#include "Server.h"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <unistd.h>

using namespace chip;

namespace {

void addVariantOptions(CLI::App &app, Variant &variant) {
  auto addExtent = [&](const char *name, std::optional<Dim3> &extent, const char *help) {
    auto assign = [&extent](std::vector<uint32_t> sizes) {
      sizes.resize(3, 1);
      extent = Dim3{sizes[0], sizes[1], sizes[2]};
    };
    return app.add_option_function<std::vector<uint32_t>>(name, assign, help)
        ->delimiter(',')
        ->expected(1, 3)
        ->allow_extra_args(false)
        ->type_name("X[,Y[,Z]]");
  };
  addExtent("--block", variant.block, "Assume this block size")->check(CLI::Range(1, 1024));
  addExtent("--grid", variant.grid, "Assume this grid size")->check(CLI::Range(1, INT32_MAX));
  app.add_option("--shared", variant.dynamicSharedBytes, "Bytes of dynamic shared memory");
  app.add_option_function<std::vector<std::tuple<uint32_t, uint32_t, uint64_t>>>(
         "--value",
         [&](const auto &values) {
           for (auto [offset, size, bits] : values)
             variant.values.push_back({offset, size, bits});
         },
         "Assume these bits in the parameter block")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("OFFSET,SIZE,BITS");
  app.add_flag("--aligned", variant.alignedPointers, "Assume that pointer arguments are multiples of 16");
  app.add_flag("--distinct", variant.distinctPointers, "Assume that pointer arguments do not alias");
  app.add_flag("--small-allocations", variant.smallAllocations, "Assume that no allocation is past 1 GiB");
  app.add_flag("--cooperative", variant.cooperative, "Assume a cooperative launch");
  app.add_flag("--check-memory", variant.checkMemory, "Check accesses, as CHIP_SANITIZE=memory does");
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app("Compiles the kernels of a program for a device, as the runtime would at their first launches.");
  JitSettings settings{std::filesystem::canonical("/proc/self/exe").parent_path()};
  OfflineJob job;
  std::string device;
  std::vector<std::string> disabled;
  CLI::Option *input = app.add_option("FILE", job.input, "A program, library, object file or code object");
  CLI::Option *serving = app.add_flag("--serve", "Answer the runtime on standard input")->excludes(input);
  input->needs(app.add_option("-d,--device", device, "The device")->check(CLI::IsMember(deviceProfiles())));
  app.add_option("--disable", disabled, "Features to take from the device")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(featureRemovals()));
  app.add_option("-k,--kernel", job.kernel, "Only the kernels with this in their names");
  app.add_option("-o,--output", job.outputFolder, "A folder for each kernel's SPIR-V or PTX");
  app.add_option("--dump", settings.dumpFolder, "A folder for the LLVM IR after each pass")
      ->envname("CHIP_DUMP_PASSES");
  addVariantOptions(app, job.variant);
  CLI11_PARSE(app, argc, argv);

  try {
    if (*serving)
      serve(STDIN_FILENO, settings);
    if (!*input)
      return app.exit(CLI::RequiredError("FILE"));
    job.capabilities = deviceProfiles().at(device);
    for (const std::string &feature : disabled)
      featureRemovals().at(feature)(job.capabilities);
    return compileOffline(job, settings) ? 0 : 1;
  } catch (const std::exception &problem) {
    std::cerr << "chip-jit: " << problem.what() << "\n";
    return 2;
  }
}

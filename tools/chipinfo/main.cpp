// Lists the devices that a program would see, how kernels will run on each, and why others were skipped.
#include "core/Runtime.h"
#include "support/Options.h"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace chip {
namespace {

template <class... Parts> void row(const char *label, const Parts &...parts) {
  std::printf("  %-20s %s\n", label, concat(parts...).c_str());
}

std::string sizeText(uint64_t bytes) {
  return bytes >= 10 << 20 ? concat(bytes >> 20, " MiB") : concat(bytes >> 10, " KiB");
}

std::string modeText(const Capabilities &capabilities) {
  if (capabilities.mode == ExecutionMode::Ptx)
    return concat("PTX for sm_", capabilities.computeCapability, ", one work-item per thread");
  std::string code = concat(", as SPIR-V 1.", capabilities.spirvMinor);
  if (capabilities.mode == ExecutionMode::Thread)
    return "thread mode: one work-item per thread" + code;
  return "block mode: one work-item per block" + code;
}

std::string warpText(const Capabilities &capabilities) {
  if (capabilities.mode != ExecutionMode::Block)
    return capabilities.subgroups ? "native" : "emulated in shared memory";
  return capabilities.vectorizer ? concat(capabilities.vectorBits, "-bit vectors") : "scalar scheduler";
}

const char *graphText(const DeviceTraits &traits) {
  if (traits.replaysRecordings)
    return "recorded by the driver";
  bool joins = traits.capabilities.mode == ExecutionMode::Block && !options().disabled(Feature::CommandBuffers);
  return joins ? "runs of small launches joined into one kernel" : "submitted command by command";
}

const char *strategyText(backend::MemoryStrategy strategy) {
  switch (strategy) {
  case backend::MemoryStrategy::Usm: return "unified shared memory";
  case backend::MemoryStrategy::FineSvm: return "fine-grain SVM";
  case backend::MemoryStrategy::CoarseSvm: return "coarse-grain SVM";
  case backend::MemoryStrategy::DeviceAddress: break;
  }
  return "buffers with device addresses";
}

void print(const Device &device) {
  const backend::DeviceInfo &info = device.info();
  const DeviceTraits &traits = device.traits();
  const Capabilities &capabilities = traits.capabilities;
  auto support = [](bool native) { return native ? "native" : "emulated"; };

  std::printf("Device %d: %s\n", device.index(), info.name.c_str());
  row("Type", std::array{"GPU", "accelerator", "CPU"}[static_cast<size_t>(info.type)]);
  row("Vendor", info.vendor);
  row("Platform", info.platformIndex, ": ", info.platform);
  row("Driver", info.driverVersion);
  row("Compute units", capabilities.computeUnits, " at ", info.clockKilohertz / 1000, " MHz");
  row("Memory", sizeText(info.memoryBytes), ", at most ", sizeText(info.maxAllocationBytes), " at once");
  row("Pointers", strategyText(traits.memoryStrategy));
  row("Block", "at most ", traits.maxThreadsPerBlock, " threads and ", sizeText(traits.maxSharedBytes),
      " of shared memory");
  row("Kernels", modeText(capabilities));
  row("Warps", warpText(capabilities));
  row("double", support(capabilities.fp64));
  row("half", support(capabilities.fp16));
  row("Float atomics", support(capabilities.floatAtomics));
  row("64-bit atomics", support(capabilities.int64Atomics));
  row("Generic pointers", support(capabilities.genericAddressSpace));
  row("Graphs", graphText(traits));
  for (const std::string &extension : capabilities.spirvExtensions)
    row(&extension == capabilities.spirvExtensions.data() ? "SPIR-V extensions" : "", extension);
}

int listDevices() {
  // Where there is no device, the runtime has logged why.
  const Runtime &runtime = Runtime::get();
  if (runtime.devices().empty() && !options().visibleDevices && log::enabled(log::Level::Error))
    return 1;
  for (const auto &device : runtime.devices())
    print(*device);
  if (!runtime.skipped().empty())
    std::puts("Skipped:");
  for (const std::string &line : runtime.skipped())
    std::printf("  %s\n", line.c_str());
  return runtime.devices().empty();
}

int listOptions() {
  for (const OptionHelp &option : describeOptions())
    std::printf("%s%s\n    %s\n", option.name.c_str(),
                option.defaultValue.empty() ? "" : concat(" (default ", option.defaultValue, ")").c_str(),
                option.help.c_str());
  return 0;
}

} // namespace
} // namespace chip

int main(int count, char **words) {
  CLI::App app(
      "Lists the devices that HIP and CUDA programs see, and how kernels run on them. Fails if there is none.");
  app.set_version_flag("--version", "CHIP " CHIP_VERSION);
  bool options = false;
  app.add_flag("--options", options, "List the environment variables that the runtime reads");
  CLI11_PARSE(app, count, words);
  try {
    return options ? chip::listOptions() : chip::listDevices();
  } catch (const std::exception &error) {
    if (!chip::log::enabled(chip::log::Level::Error) || chip::options().problem.empty())
      std::fprintf(stderr, "chipinfo: %s\n", error.what());
    return 1;
  }
}

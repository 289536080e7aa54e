// From the environment to the list of devices, and how each is used.
#include "core/Discovery.h"

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <map>

using namespace chip;
using namespace chip::backend;

namespace {

using Environment = std::map<const char *, const char *>;

Options optionsFrom(const Environment &environment) {
  for (const auto &option : describeOptions())
    unsetenv(option.name.c_str());
  for (auto [name, value] : environment)
    setenv(name, value, 1);
  return readOptions();
}

DeviceInfo describe(const char *name, const char *platform, uint32_t platformIndex, DeviceType type, uint8_t uuid) {
  return {.name = name,
          .platform = platform,
          .platformIndex = platformIndex,
          .uuid = {uuid},
          .type = type,
          .memoryStrategies = {MemoryStrategy::Usm, MemoryStrategy::FineSvm, MemoryStrategy::CoarseSvm},
          .capabilities = {.fp64 = true, .subgroups = true}};
}

struct Listed : backend::Device {
  explicit Listed(DeviceInfo description) : description(std::move(description)) {}
  const DeviceInfo &info() const override { return description; }
  std::unique_ptr<Context> open(MemoryStrategy) override { return {}; }
  DeviceInfo description;
};

std::string chosenBy(const Environment &environment) {
  Discovery discovery;
  for (const auto &info :
       {describe("Xeon", "PoCL", 0, DeviceType::Cpu, 0), describe("Arc", "Zero", 1, DeviceType::Gpu, 0xa1),
        describe("ArcCL", "Graphics", 2, DeviceType::Gpu, 0xa1),
        describe("Iris", "Graphics", 2, DeviceType::Gpu, 0xb2)})
    discovery.devices.push_back(std::make_unique<Listed>(info));
  selectDevices(discovery, optionsFrom(environment));
  REQUIRE(discovery.devices.size() + discovery.skipped.size() == 4);
  std::string names;
  for (const auto &device : discovery.devices)
    names += (names.empty() ? "" : " ") + device->info().name;
  return names;
}

} // namespace

TEST_CASE("each physical device is listed once, GPUs first") { CHECK(chosenBy({}) == "Arc Iris Xeon"); }

TEST_CASE("variables choose devices") {
  CHECK(chosenBy({{"CHIP_PLATFORM", "graph"}}) == "ArcCL Iris");
  CHECK(chosenBy({{"CHIP_PLATFORM", "2"}, {"CHIP_DEVICE", "1"}}) == "Iris");
  CHECK(chosenBy({{"CHIP_DEVICE", "arccl"}}) == "ArcCL");
  CHECK(chosenBy({{"CHIP_DEVICE_TYPE", "cpu"}}) == "Xeon");
  CHECK(chosenBy({{"CUDA_VISIBLE_DEVICES", "2,0,7,1"}}) == "Xeon Arc");
  CHECK(chosenBy({{"CUDA_VISIBLE_DEVICES", "0"}, {"HIP_VISIBLE_DEVICES", "GPU-b2"}}) == "Iris");
  CHECK(chosenBy({{"CUDA_VISIBLE_DEVICES", ""}}).empty());
  CHECK(chosenBy({{"CHIP_DISABLE", "usm,svm"}}).empty());
}

TEST_CASE("an unknown value is refused with the valid ones") {
  CHECK(optionsFrom({{"CHIP_BE", "metal"}}).problem == "CHIP_BE: 'metal' is not one of: opencl, level0");
  CHECK(optionsFrom({{"CHIP_DISABLE", "fp64,fp8"}}).problem.starts_with("CHIP_DISABLE: 'fp8' is not one of: block"));
  CHECK(!optionsFrom({{"CHIP_JIT_TIMEOUT", "1s"}}).problem.empty());
  CHECK(optionsFrom({{"CHIP_LOGLEVEL", ""}}).problem.empty());
}

TEST_CASE("quirks and CHIP_DISABLE take features away") {
  auto traits = [](const char *platform, DeviceType type, const char *disabled) {
    return decideTraits(describe("", platform, 0, type, 0), optionsFrom({{"CHIP_DISABLE", disabled}})).value();
  };
  CHECK(traits("Graphics", DeviceType::Gpu, "").capabilities.subgroups);
  CHECK(!traits("rusticl", DeviceType::Gpu, "").capabilities.subgroups);
  CHECK(!traits("Graphics", DeviceType::Gpu, "fp64").capabilities.fp64);
  CHECK(traits("PoCL", DeviceType::Cpu, "").capabilities.mode == ExecutionMode::Block);
  CHECK(traits("PoCL", DeviceType::Cpu, "block-mode").capabilities.mode == ExecutionMode::Thread);
  CHECK(traits("PoCL", DeviceType::Cpu, "usm").sharesHostMemory);
  CHECK(traits("PoCL", DeviceType::Cpu, "usm,fine-svm").memoryStrategy == MemoryStrategy::CoarseSvm);
}

#include "Profiles.h"

namespace chip {
namespace {

constexpr const char *wrapFlags = "SPV_KHR_no_integer_wrap_decoration";

/// The least that OpenCL promises, with the work-groups that CUDA programs expect.
Capabilities basic(uint32_t spirvMinor, uint32_t localKibibytes) {
  return {.spirvMinor = spirvMinor,
          .maxThreadsPerGroup = 1024,
          .localMemoryBytes = localKibibytes << 10,
          .maxParameterBytes = 1024};
}

Capabilities mobile(uint32_t spirvMinor, uint32_t localKibibytes, bool int64Atomics) {
  Capabilities device = basic(spirvMinor, localKibibytes);
  device.fp16 = device.genericAddressSpace = true;
  device.int64Atomics = int64Atomics;
  return device;
}

Capabilities intelGpu(uint32_t localKibibytes, bool fp64, bool floatAtomics) {
  Capabilities device = mobile(4, localKibibytes, true);
  device.spirvExtensions = {wrapFlags, "SPV_INTEL_subgroups", "SPV_EXT_shader_atomic_float_add"};
  device.subgroups = device.exactDivideSqrt = true;
  device.fp64 = fp64;
  device.floatAtomics = floatAtomics;
  device.maxParameterBytes = 2048;
  return device;
}

Capabilities processor() {
  Capabilities device = basic(4, 256);
  device.mode = ExecutionMode::Block;
  device.fp64 = device.int64Atomics = device.genericAddressSpace = device.exactDivideSqrt = true;
  device.vectorizer = device.maskedIntrinsics = true;
  device.vectorBits = 512;
  return device;
}

Capabilities nvidia(uint32_t computeCapability) {
  Capabilities device = intelGpu(48, true, true);
  device.mode = ExecutionMode::Ptx;
  device.spirvExtensions = {};
  device.computeCapability = computeCapability;
  device.maxParameterBytes = 4352;
  device.computeUnits = 128;
  return device;
}

} // namespace

const std::map<std::string, Capabilities> &deviceProfiles() {
  static const std::map<std::string, Capabilities> profiles{
      {"arc", intelGpu(64, false, true)},
      {"clvk", basic(0, 32)},
      {"cpu", processor()},
      {"iris-xe", intelGpu(64, false, false)},
      {"mali", mobile(0, 32, true)},
      {"ponte-vecchio", intelGpu(128, true, true)},
      {"powervr", mobile(2, 16, false)},
      {"sm_70", nvidia(70)},
      {"sm_80", nvidia(80)},
      {"sm_90", nvidia(90)},
  };
  return profiles;
}

const std::map<std::string, void (*)(Capabilities &)> &featureRemovals() {
  static const std::map<std::string, void (*)(Capabilities &)> removals{
      {"block-mode",
       [](Capabilities &device) {
         if (device.mode == ExecutionMode::Block)
           device.mode = ExecutionMode::Thread;
       }},
      {"vectorizer", [](Capabilities &device) { device.vectorizer = false; }},
      {"subgroups", [](Capabilities &device) { device.subgroups = false; }},
      {"fp64", [](Capabilities &device) { device.fp64 = false; }},
      {"fp16", [](Capabilities &device) { device.fp16 = false; }},
      {"float-atomics", [](Capabilities &device) { device.floatAtomics = false; }},
      {"generic-address-space", [](Capabilities &device) { device.genericAddressSpace = false; }},
  };
  return removals;
}

} // namespace chip

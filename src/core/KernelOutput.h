#pragma once

#include "image/Bytes.h"
#include "image/DeviceAbi.h"

namespace chip {

class Device;

/// What one synchronisation finds in the streams' mailboxes.
class KernelOutput {
public:
  void add(const abi::Services &state, Bytes records);
  /// Prints it all in the order in which kernels wrote it, and poisons `device` if there is a report.
  void announce(Device &device);

private:
  std::vector<abi::Services> states;
  std::vector<Bytes> records;
};

} // namespace chip

#pragma once

#include <cfenv>

namespace chip::backend {

/// Surrounds calls in which a driver starts up or compiles, and keeps it and the program from disturbing each other.
/// Threads that the driver starts get large stacks and the default floating-point state. The program keeps its own
/// floating-point state and its signal handlers, which a driver's copy of LLVM replaces.
class DriverScope {
public:
  DriverScope();
  ~DriverScope();
  DriverScope(const DriverScope &) = delete;

private:
  std::fenv_t floatingPoint;
};

} // namespace chip::backend

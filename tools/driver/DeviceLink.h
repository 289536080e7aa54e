// Separate compilation. A relocatable object carries its device bitcode, and names a fat binary that the device link
// defines.
#pragma once

#include "Request.h"

namespace llvm {
class Module;
}

namespace chip::driver {

/// What the object of compilation `unit` carries.
std::string packRelocatable(llvm::Module &module, const std::string &unit);

/// Links the device code that no earlier link has taken from `inputs`, into the host object `output`, or a code
/// object for the device side alone. Returns false, and writes nothing, if there is none and the output is `optional`.
bool linkDeviceCode(const Request &request, const std::vector<Input> &inputs, const std::string &output, bool optional);

} // namespace chip::driver

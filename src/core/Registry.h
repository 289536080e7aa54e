// The modules that programs and libraries register at start-up, found by the host's names for their contents.
#pragma once

#include "core/Module.h"

namespace chip {

struct RegisteredImage;

/// Reads nothing until a kernel or variable is used, so that damage is an error of that use.
RegisteredImage *registerImage(const void *image);
void unregisterImage(RegisteredImage *image);
void registerFunction(RegisteredImage *image, const void *stub, const char *name);
void registerVariable(RegisteredImage *image, const void *shadow, const char *name);
/// Points `*pointer` at managed memory that starts as a copy of `initial`.
void registerManagedVariable(RegisteredImage *image, void **pointer, void *initial, const char *name, size_t bytes);

/// Throws InvalidDeviceFunction.
Function &registeredFunction(const void *stub);
/// Throws InvalidSymbol.
DeviceVariable registeredVariable(Device &device, const void *shadow);

} // namespace chip

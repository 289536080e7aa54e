// What the library says of itself: versions, and its functions by name.
#include "api/Api.h"

#include <cuda/driver_types.h>

#include <dlfcn.h>

namespace chip::api {

namespace {

constexpr const char *hipNames[] = {
#define CHIP_IN_Hip(name) "hip" #name,
#define CHIP_IN_Both CHIP_IN_Hip
#define CHIP_IN_Cuda(name)
#define CHIP_IN_Compiler(name)
#define CHIP_IN_Internal(name)
#define CHIP_FUNCTION(dialects, name, ...) CHIP_IN_##dialects(name)
#define CHIP_SYNONYM CHIP_FUNCTION
#define CHIP_GETTER CHIP_FUNCTION
#include <chip/api/functions.def>
};

void *exportNamed(const char *name) {
  Dl_info self, owner;
  void *found = dlsym(RTLD_DEFAULT, name);
  bool ours = found && dladdr(hipNames, &self) && dladdr(found, &owner) && self.dli_fbase == owner.dli_fbase;
  return ours ? found : nullptr;
}

} // namespace

void GetHipVersion(int *version) { pointee(version) = HIP_VERSION; }
void GetCudaVersion(int *version) { pointee(version) = CUDART_VERSION; }

void GetProcAddress(const char *name, void **function, int, uint64_t, hipDriverProcAddressQueryResult *status) {
  pointee(function) = exportNamed(&pointee(name));
  storeIfWanted(status, *function ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  require(*function, "there is no function of this name", Status::NotFound);
}

void FindDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                          hipDriverProcAddressQueryResult *status) {
  GetProcAddress(name, function, CUDART_VERSION, flags, status);
}

/// Ids count HIP's functions from 1.
const char *ApiName(uint32_t id) { return id - 1 < std::size(hipNames) ? hipNames[id - 1] : "unknown"; }

} // namespace chip::api

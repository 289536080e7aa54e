#include "backend/OpenCL/Api.h"

namespace chip::backend::opencl {

void fail(cl_int status, const char *call) {
  auto error = [&](Error::Kind kind, const std::string &name) {
    return Error(kind, std::string(call) + " failed with " + name);
  };
#define STATUS(name, kind)                                                                                             \
  case name: throw error(Error::kind, #name);
  switch (status) {
    STATUS(CL_OUT_OF_HOST_MEMORY, OutOfMemory)
    STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfMemory)
    STATUS(CL_INVALID_BUFFER_SIZE, OutOfMemory)
    STATUS(CL_OUT_OF_RESOURCES, OutOfResources)
    STATUS(CL_INVALID_WORK_GROUP_SIZE, OutOfResources)
    STATUS(CL_INVALID_WORK_ITEM_SIZE, OutOfResources)
    STATUS(CL_INVALID_GLOBAL_WORK_SIZE, OutOfResources)
    STATUS(CL_BUILD_PROGRAM_FAILURE, BuildFailed)
    STATUS(CL_INVALID_BINARY, BuildFailed)
    STATUS(CL_INVALID_BUILD_OPTIONS, BuildFailed)
    STATUS(CL_INVALID_KERNEL_NAME, BuildFailed)
    STATUS(CL_INVALID_OPERATION, Unsupported)
    STATUS(CL_DEVICE_NOT_AVAILABLE, DeviceLost)
    STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, DeviceLost)
    // What several GPU drivers answer once a kernel has faulted.
    STATUS(CL_INVALID_COMMAND_QUEUE, DeviceLost)
    STATUS(CL_INVALID_VALUE, Driver)
    STATUS(CL_INVALID_ARG_SIZE, Driver)
  default: throw error(Error::Driver, "OpenCL error " + std::to_string(status));
  }
#undef STATUS
}

} // namespace chip::backend::opencl

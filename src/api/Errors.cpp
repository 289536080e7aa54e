// The thread's last error, and the names of errors.
#include "api/Boundary.h"
#include "support/Log.h"

#include <utility>

namespace chip::api {

namespace {

thread_local hipError_t lastError = hipSuccess;

struct ErrorText {
  int code;
  const char *hipName, *cudaName, *driverName, *text;
};

constexpr ErrorText errorTexts[] = {
    {0, "hipSuccess", "cudaSuccess", "CUDA_SUCCESS", "no error"},
#define CHIP_ERROR(code, hip, cuda, driver, text)                                                                      \
  {code, "hipError" #hip, "cudaError" #cuda, "CUDA_ERROR_" #driver, text},
#include <chip/api/error_codes.def>
#undef CHIP_ERROR
};

constexpr ErrorText unrecognized{-1, "hipErrorUnknown", "unrecognized error code", nullptr, "unrecognized error code"};

const ErrorText &describe(int code) {
  for (const ErrorText &candidate : errorTexts)
    if (candidate.code == code)
      return candidate;
  return unrecognized;
}

void giveText(hipError_t error, const char *ErrorText::*field, const char **text) {
  const ErrorText &found = describe(error);
  pointee(text) = &found == &unrecognized ? nullptr : found.*field;
  require(*text, "there is no such error code");
}

/// Programs provoke most errors on purpose at times. These have causes that their codes cannot convey.
bool deservesWarning(Status status) {
  return status == Status::NoBinaryForGpu || status == Status::NotInitialized || status == Status::Unknown ||
         status == Status::OperatingSystem || status == Status::LaunchFailure || status == Status::InvalidImage;
}

/// A failure for which HIP has another code than CUDA: in one function, or in all where that is null.
struct HipCode {
  const char *function;
  Status status;
  hipError_t code;
};

constexpr HipCode hipCodes[] = {
    {nullptr, Status::InvalidChannelDescriptor, hipErrorInvalidValue},
    {"hipDeviceGetMemPool", Status::InvalidDevice, hipErrorInvalidValue},
    {"hipDeviceSetMemPool", Status::InvalidDevice, hipErrorInvalidValue},
    {"hipModuleUnload", Status::Destroyed, hipErrorNotFound},
    {"hipStreamWaitEvent", Status::Destroyed, hipErrorInvalidHandle},
};

hipError_t codeFor(const Entry &entry, Status status) {
  if (entry.isCuda())
    return status == Status::Destroyed ? hipErrorInvalidHandle : static_cast<hipError_t>(status);
  for (const HipCode &special : hipCodes)
    if (special.status == status && (!special.function || special.function == std::string_view(entry.name)))
      return special.code;
  return static_cast<hipError_t>(status);
}

hipError_t report(const Entry &entry, Status status, const char *message) {
  hipError_t code = codeFor(entry, status);
  if (status == Status::NotReady)
    return code;
  log::at(deservesWarning(status) ? log::Level::Warning : log::Level::Info, entry.name, ": ", message);
  if (entry.setsLastError)
    lastError = code;
  return code;
}

} // namespace

hipError_t reportFailure(const Entry &entry) {
  Error error = currentError();
  return report(entry, error.status, error.what());
}

hipError_t reportUnsupported(const Entry &entry) { return report(entry, Status::NotSupported, "not supported"); }

hipError_t GetLastError() { return std::exchange(lastError, hipSuccess); }
hipError_t PeekAtLastError() { return lastError; }

const char *GetErrorName(hipError_t error) { return describe(error).hipName; }
const char *GetCudaErrorName(hipError_t error) { return describe(error).cudaName; }
const char *GetErrorString(hipError_t error) { return describe(error).text; }

void DrvGetErrorName(hipError_t error, const char **name) { giveText(error, &ErrorText::hipName, name); }
void GetDriverErrorName(hipError_t error, const char **name) { giveText(error, &ErrorText::driverName, name); }
void DrvGetErrorString(hipError_t error, const char **text) { giveText(error, &ErrorText::text, text); }

} // namespace chip::api

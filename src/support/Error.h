// How the runtime fails: an exception with the code that the API returns.
#pragma once

#include "support/Text.h"

#include <stdexcept>

namespace chip {

/// The numbers that HIP and CUDA share.
enum class Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  Deinitialized = 4,
  InvalidConfiguration = 9,
  InvalidPitchValue = 12,
  InvalidSymbol = 13,
  InvalidDevicePointer = 17,
  InvalidTexture = 18,
  InvalidTextureBinding = 19,
  InvalidChannelDescriptor = 20,
  InvalidMemcpyDirection = 21,
  InvalidFilterSetting = 26,
  InvalidNormSetting = 27,
  MissingConfiguration = 52,
  InvalidDeviceFunction = 98,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidImage = 200,
  InvalidContext = 201,
  NoBinaryForGpu = 209,
  UnsupportedLimit = 215,
  PeerAccessUnsupported = 217,
  InvalidKernelFile = 218,
  FileNotFound = 301,
  OperatingSystem = 304,
  InvalidHandle = 400,
  IllegalState = 401,
  NotFound = 500,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  PeerAccessAlreadyEnabled = 704,
  PeerAccessNotEnabled = 705,
  /// Of a stream or an array.
  Destroyed = 709,
  Assert = 710,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  NotPermitted = 800,
  NotSupported = 801,
  StreamCaptureUnsupported = 900,
  StreamCaptureInvalidated = 901,
  StreamCaptureMerge = 902,
  StreamCaptureUnmatched = 903,
  StreamCaptureUnjoined = 904,
  StreamCaptureIsolation = 905,
  StreamCaptureImplicit = 906,
  CapturedEvent = 907,
  StreamCaptureWrongThread = 908,
  GraphExecUpdateFailure = 910,
  Unknown = 999,
};

struct Error : std::runtime_error {
  Error(Status status, const std::string &message) : std::runtime_error(message), status(status) {}
  Status status;
};

template <class... Parts> [[noreturn, gnu::cold, gnu::noinline]] void fail(Status status, const Parts &...parts) {
  throw Error(status, concat(parts...));
}

inline void require(bool holds, const char *complaint, Status status = Status::InvalidValue) {
  if (!holds) [[unlikely]]
    fail(status, complaint);
}

/// Inside a catch block: the exception in flight, whichever layer threw it.
Error currentError();

} // namespace chip

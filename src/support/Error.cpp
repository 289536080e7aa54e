#include "support/Error.h"

#include "backend/Backend.h"
#include "image/FatBinary.h"

#include <system_error>

namespace chip {

static Status statusOf(backend::Error::Kind kind) {
  switch (kind) {
  case backend::Error::OutOfMemory: return Status::OutOfMemory;
  case backend::Error::OutOfResources: return Status::LaunchOutOfResources;
  case backend::Error::BuildFailed: return Status::NoBinaryForGpu;
  case backend::Error::Unsupported: return Status::NotSupported;
  case backend::Error::DeviceLost: return Status::LaunchFailure;
  case backend::Error::Driver: return Status::OperatingSystem;
  }
  return Status::Unknown;
}

Error currentError() {
  try {
    throw;
  } catch (const Error &error) {
    return error;
  } catch (const backend::Error &error) {
    return {statusOf(error.kind), error.what()};
  } catch (const InvalidImage &error) {
    return {Status::InvalidImage, error.what()};
  } catch (const std::bad_alloc &) {
    return {Status::OutOfMemory, "the host is out of memory"};
  } catch (const std::length_error &) {
    return {Status::OutOfMemory, "a size is too large for the host's memory"};
  } catch (const std::system_error &error) {
    return {Status::OperatingSystem, error.what()};
  } catch (const std::exception &error) {
    return {Status::Unknown, error.what()};
  } catch (...) {
    return {Status::Unknown, "an exception of an unknown type"};
  }
}

} // namespace chip

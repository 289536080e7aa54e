#include "jit/DriverCompiler.h"

#include "image/Frames.h"
#include "jit/Background.h"
#include "jit/Helpers.h"
#include "support/Error.h"
#include "support/Options.h"
#include "support/Paths.h"

namespace chip::jit {

DriverCompiler::DriverCompiler(const backend::DeviceInfo &device) {
  // The binary of PTX is that PTX, so loading it would compile it again.
  if (device.capabilities.mode == ExecutionMode::Ptx)
    return;
  std::vector<std::string> command{privateFolder() + "/chip-build", device.platform, device.name, device.driverVersion,
                                   options().jitFlags};
  Helpers &wanted = Helpers::of(command);
  if (device.type == backend::DeviceType::Cpu && options().disabled(Feature::BlockMode)) {
    command.emplace_back("cautious");
    cautiousHelpers = &Helpers::of(command);
  }
  try {
    wanted.prepare();
    helpers = &wanted;
  } catch (const Error &error) {
    log::info(error.what());
  }
}

Bytes DriverCompiler::buildApart(ByteView code) {
  Bytes binary;
  try {
    helpers->ask("the driver's compiler", [&](int socket) {
      sendFrame(socket, 0, code);
      binary = receiveFrame(socket).body;
    });
  } catch (const Error &error) {
    if (error.status != Status::OperatingSystem && !cautiousHelpers)
      throw;
    log::info(error.what());
    if (error.status != Status::OperatingSystem) {
      helpers = std::exchange(cautiousHelpers, nullptr);
      return buildApart(code);
    }
  }
  return binary;
}

DriverCompiler::Result DriverCompiler::build(backend::Context &context, ByteView code) {
  Bytes binary = helpers ? buildApart(code) : Bytes();
  InDriver inDriver;
  try {
    if (!binary.empty())
      return {context.load(binary), std::move(binary)};
  } catch (const backend::Error &error) {
    if (error.kind != backend::Error::BuildFailed)
      throw;
    log::info("the driver refused its own binary: ", error.what());
  }
  auto kernel = context.build(code, options().jitFlags);
  binary = options().cacheFolder.empty() ? Bytes() : kernel->nativeBinary();
  return {std::move(kernel), std::move(binary)};
}

} // namespace chip::jit

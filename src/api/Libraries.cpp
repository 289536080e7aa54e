// CUDA's other ways to a module: libraries, which here are modules already, and the driver API's linker.
#include "api/Modules.h"
#include "core/HandleTable.h"
#include "image/TextForm.h"
#include "jit/Rtc.h"

namespace chip::api {

namespace {

struct Linker {
  RtcRequest request{.cuda = true};
  std::string code;
};

bool isLoadable(const std::string &part) {
  try {
    readFatBinary(toBinaryForm({reinterpret_cast<const uint8_t *>(part.data()), part.size()}));
    return true;
  } catch (const InvalidImage &) {
    return false;
  }
}

} // namespace

// A library's own options are hints about loading it.

void LibraryLoadData(hipModule_t *library, const void *image, hipJitOption *options, void **values, unsigned count,
                     void *, void **, unsigned) {
  ModuleLoadDataEx(library, image, count, options, values);
}

void LibraryLoadFromFile(hipModule_t *library, const char *path, hipJitOption *, void **, unsigned, void *, void **,
                         unsigned) {
  ModuleLoad(library, path);
}

void LibraryGetModule(hipModule_t *module, hipModule_t library) {
  LoadedModule::of(library);
  pointee(module) = library;
}

void LinkerCreate(unsigned count, hipJitOption *options, void **values, void **linker) {
  clearJitLogs(count, options, values);
  void *&result = pointee(linker);
  result = Handles<Linker>::add(std::make_shared<Linker>());
}

/// The bytes tell their own kind.
void LinkerAddData(void *linker, int, void *input, size_t bytes, const char *, unsigned, hipJitOption *, void **) {
  require(input && bytes && bytes <= maxCodeObjectBytes, "the input is null, empty or past 1 GiB");
  Handles<Linker>::get(linker).request.parts.emplace_back(static_cast<const char *>(input), bytes);
}

void LinkerAddFile(void *linker, int type, const char *path, unsigned count, hipJitOption *options, void **values) {
  Bytes input = readCodeObject(&pointee(path));
  LinkerAddData(linker, type, input.data(), input.size(), path, count, options, values);
}

void LinkerComplete(void *handle, void **image, size_t *bytes) {
  Linker &linker = Handles<Linker>::get(handle);
  const std::vector<std::string> &parts = linker.request.parts;
  require(image && !parts.empty(), "the result is null, or there is no input");
  if (parts.size() == 1 && isLoadable(parts[0])) {
    linker.code = parts[0];
  } else {
    RtcReply reply = jit::compileSource(linker.request);
    if (reply.status != RtcReply::Compiled)
      fail(Status::NoBinaryForGpu, "the inputs cannot be linked: ", reply.log);
    linker.code = std::move(reply.code);
  }
  *image = linker.code.data();
  storeIfWanted(bytes, linker.code.size());
}

void LinkerDestroy(void *linker) { Handles<Linker>::remove(linker); }

} // namespace chip::api

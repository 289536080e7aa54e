#include "jit/Builder.h"

#include "jit/Background.h"
#include "jit/DiskCache.h"
#include "jit/DriverCompiler.h"
#include "jit/Helpers.h"
#include "jit/Inspection.h"
#include "support/Demangle.h"
#include "support/Error.h"
#include "support/Options.h"
#include "support/Paths.h"
#include "support/Trace.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>
#include <sys/stat.h>

namespace chip::jit {
namespace {

/// Changes when the file is replaced. Empty for what is not a plain file.
std::string identityOf(const std::filesystem::path &file) {
  struct stat status;
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return "";
  return concat(file.filename().string(), " ", status.st_size, " ", status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec,
                "\n");
}

/// Changes with the JIT, its bitcode libraries and the plugins, at the price of one stat() each.
const std::string &buildIdentity() {
  static const auto *identity = [] {
    std::set<std::string> files;
    std::error_code ignored;
    for (const auto &file : std::filesystem::directory_iterator(privateFolder(), ignored))
      files.insert(identityOf(file.path()));
    auto *text = new std::string;
    for (const auto &file : files)
      *text += file;
    return text;
  }();
  return *identity;
}

/// An entry is the length of the encoded kernel, that kernel, and the driver's binary.
Bytes packEntry(const CompiledKernel &compiled, ByteView nativeBinary) {
  Bytes encoded = encode(compiled), entry(sizeof(uint64_t));
  uint64_t length = encoded.size();
  std::memcpy(entry.data(), &length, sizeof length);
  entry.insert(entry.end(), encoded.begin(), encoded.end());
  entry.insert(entry.end(), nativeBinary.begin(), nativeBinary.end());
  return entry;
}

std::pair<CompiledKernel, ByteView> unpackEntry(ByteView entry) {
  uint64_t length = 0;
  require(entry.size() >= sizeof length, "the entry is too short");
  std::memcpy(&length, entry.data(), sizeof length);
  entry = entry.subspan(sizeof length);
  require(length <= entry.size(), "the entry is too short");
  return {decodeKernel(entry.first(length)), entry.subspan(length)};
}

JitReply compileKernel(const JitKey &key, ByteView fatBinary) {
  JitReply reply;
  Helpers::of({privateFolder() + "/chip-jit", "--serve"}).ask("the JIT", [&](int socket) {
    reply = requestKernel(socket, key, fatBinary);
  });
  return reply;
}

} // namespace

Builder::Builder(backend::Context &context, const backend::DeviceInfo &device, Capabilities capabilities)
    : context(context), device(device), deviceCapabilities(std::move(capabilities)),
      prefetcher(cacheKey({{}, "", {}, deviceCapabilities}, "program " + identityOf("/proc/self/exe")),
                 [this](const std::string &entry) { return read(entry); }) {
  // A GPU's driver loads code many times slower while kernels run, and holds up launches meanwhile.
  if (device.type != backend::DeviceType::Cpu)
    prefetcher.loadAhead(std::chrono::milliseconds(100));
}

std::string Builder::cacheKey(const JitKey &key, std::string_view kind) const {
  Bytes identity = encode(key);
  identity.insert(identity.end(), kind.begin(), kind.end());
  for (const std::string *part :
       {&buildIdentity(), &device.platform, &device.name, &device.driverVersion, &options().jitFlags})
    identity.insert(identity.end(), part->c_str(), part->c_str() + part->size() + 1);
  return DiskCache::keyOf(identity);
}

CachedKernel Builder::read(const std::string &entry) {
  auto content = DiskCache::shared().load(entry);
  if (!content)
    return {};
  try {
    trace::Span span("jit", "load from the cache");
    auto [compiled, nativeBinary] = unpackEntry(*content);
    InDriver inDriver;
    auto kernel = nativeBinary.empty() ? context.build(compiled.code, options().jitFlags) : context.load(nativeBinary);
    return {std::move(compiled), std::move(kernel)};
  } catch (const std::exception &error) {
    log::info("cache entry ", entry, " is unusable: ", error.what());
    return {};
  }
}

std::optional<BuiltKernel> Builder::load(const JitKey &key, const std::string &entry) {
  auto [compiled, kernel] = prefetcher.take(entry);
  if (!kernel)
    return {};
  log::debug("loaded ", key.kernel, " from the cache");
  describe(key, entry, compiled);
  return BuiltKernel{std::move(kernel), compiled.shape, std::move(compiled.opportunities), key.variant,
                     std::move(compiled.sourceFiles)};
}

BuiltKernel Builder::compile(const Program &program, const JitKey &key, const std::string &entry) {
  std::string name = concat("compile ", demangle(key.kernel));
  trace::Span span("jit", name.c_str());
  uint64_t begin = trace::nanoseconds();
  DriverCompiler compiler(device);
  JitReply reply = compileKernel(key, program.image);
  if (reply.status != JitReply::Compiled)
    fail(reply.status == JitReply::Unsupported ? Status::NotSupported : Status::NoBinaryForGpu, reply.message);
  describe(key, entry, reply.kernel);

  uint64_t middle = trace::nanoseconds();
  auto [kernel, nativeBinary] = compiler.build(context, reply.kernel.code);
  if (DiskCache::shared().enabled())
    DiskCache::shared().store(entry, packEntry(reply.kernel, nativeBinary));
  log::info("compiled ", demangle(key.kernel), ": ", (middle - begin) / 1'000'000, " ms in the JIT, ",
            (trace::nanoseconds() - middle) / 1'000'000, " ms in the driver");
  return {std::move(kernel), reply.kernel.shape, std::move(reply.kernel.opportunities), key.variant,
          std::move(reply.kernel.sourceFiles)};
}

std::optional<BuiltKernel> Builder::loadCached(const Program &program, const std::string &kernel,
                                               const Variant &variant) {
  JitKey key{program.binary.hash, kernel, variant, deviceCapabilities};
  return load(key, cacheKey(key));
}

std::vector<uint64_t> Builder::recall(const Program &program, const std::string &kernel, const Variant &variant) const {
  Bytes bytes = DiskCache::shared()
                    .load(cacheKey({program.binary.hash, kernel, variant, deviceCapabilities}, "numbers"))
                    .value_or(Bytes());
  std::vector<uint64_t> numbers(bytes.size() / sizeof(uint64_t));
  std::copy_n(bytes.begin(), numbers.size() * sizeof(uint64_t), reinterpret_cast<uint8_t *>(numbers.data()));
  return numbers;
}

void Builder::remember(const Program &program, const std::string &kernel, const Variant &variant,
                       const std::vector<uint64_t> &numbers) const {
  DiskCache::shared().store(cacheKey({program.binary.hash, kernel, variant, deviceCapabilities}, "numbers"),
                            {reinterpret_cast<const uint8_t *>(numbers.data()), numbers.size() * sizeof(uint64_t)});
}

BuiltKernel Builder::build(const Program &program, const std::string &kernel, const Variant &variant) {
  return build(program, {program.binary.hash, kernel, variant, deviceCapabilities});
}

BuiltKernel Builder::buildSequence(const Program &program, const std::vector<KernelVariant> &kernels) {
  return build(program, {program.binary.hash, "sequence", {}, deviceCapabilities, kernels});
}

BuiltKernel Builder::build(const Program &program, const JitKey &key) {
  std::string entry = cacheKey(key);
  if (auto cached = load(key, entry))
    return std::move(*cached);
  try {
    auto notice = announceIfSlow(key.kernel);
    DiskCache::Claim claim(DiskCache::shared(), entry,
                           std::chrono::seconds(std::min<uint64_t>(options().jitTimeoutSeconds, 120)));
    if (auto cached = load(key, entry))
      return std::move(*cached);
    return compile(program, key, entry);
  } catch (...) {
    Error error = currentError();
    fail(error.status, "kernel ", demangle(key.kernel), " cannot run on ", device.name, ": ", error.what());
  }
}

} // namespace chip::jit

#include "Offline.h"

#include "support/Files.h"

#include <llvm/Demangle/Demangle.h>

#include <filesystem>

using namespace llvm;

namespace chip {
namespace {

void report(const std::string &name, const JitReply &reply) {
  constexpr const char *words[] = {"ok", "unsupported", "failed"};
  outs() << words[reply.status] << ": " << name << (reply.message.empty() ? "" : ": ") << reply.message << "\n";
  for (const std::string &remark : reply.kernel.remarks)
    outs() << "  " << remark << "\n";
  outs().flush();
}

void save(const OfflineJob &job, const std::string &kernel, const Bytes &code) {
  std::filesystem::create_directories(job.outputFolder);
  const char *suffix = job.capabilities.mode == ExecutionMode::Ptx ? ".ptx" : ".spv";
  writeFile(job.outputFolder + "/" + fileNameFor(kernel) + suffix,
            [&](raw_ostream &stream) { stream.write(reinterpret_cast<const char *>(code.data()), code.size()); });
}

} // namespace

bool compileOffline(const OfflineJob &job, const JitSettings &settings) {
  std::string file = readFile(job.input);
  bool found = false, compiled = true;
  for (const FatBinary &binary : findFatBinaries({reinterpret_cast<const uint8_t *>(file.data()), file.size()}))
    for (const KernelInfo &kernel : binary.manifest.kernels) {
      std::string name = demangle(kernel.name);
      if (!StringRef(name).contains(job.kernel) && !StringRef(kernel.name).contains(job.kernel))
        continue;
      found = true;
      JitReply reply = compileKernel(binary, {binary.hash, kernel.name, job.variant, job.capabilities}, settings);
      report(name, reply);
      compiled &= reply.status == JitReply::Compiled;
      if (reply.status == JitReply::Compiled && !job.outputFolder.empty())
        save(job, kernel.name, reply.kernel.code);
    }
  if (!found)
    throw std::runtime_error(job.input + " has no kernel" + (job.kernel.empty() ? "" : " named like " + job.kernel));
  return compiled;
}

} // namespace chip

#include "jit/Inspection.h"

#include "jit/Background.h"
#include "support/Demangle.h"
#include "support/Options.h"
#include "support/Worker.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace chip::jit {

/// As chip-jit takes them.
static std::string flagsOf(const Variant &variant) {
  std::string flags = concat(" --shared ", variant.dynamicSharedBytes);
  for (auto [name, size] : {std::pair{" --block ", variant.block}, {" --grid ", variant.grid}})
    if (size)
      flags += concat(name, size->x, ",", size->y, ",", size->z);
  for (const KnownValue &value : variant.values)
    flags += concat(" --value ", value.offset, ",", value.size, ",", value.bits);
  for (auto [name, isSet] : {std::pair{" --aligned", variant.alignedPointers},
                             {" --distinct", variant.distinctPointers},
                             {" --cooperative", variant.cooperative},
                             {" --small-allocations", variant.smallAllocations}})
    if (isSet)
      flags += name;
  return flags;
}

std::promise<void> announceIfSlow(const std::string &kernel) {
  std::promise<void> finished;
  if (!inBackground() && isatty(STDERR_FILENO) && log::enabled(log::Level::Warning)) {
    static auto *timer = new Worker;
    timer->post([kernel, done = finished.get_future().share()] {
      if (done.wait_for(std::chrono::seconds(2)) == std::future_status::timeout)
        std::fprintf(stderr, "CHIP: compiling %.200s for its first launch...\n", demangle(kernel).c_str());
    });
  }
  return finished;
}

void describe(const JitKey &key, const std::string &entry, const CompiledKernel &compiled) {
  for (const auto &remark : compiled.remarks)
    log::info(demangle(key.kernel), ": ", remark);
  log::debug("variant ", entry.substr(0, 8), " is --kernel ", key.kernel, flagsOf(key.variant));
  if (options().dumpFolder.empty())
    return;
  std::string name = key.kernel.substr(0, 160);
  std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  std::string path = concat(options().dumpFolder, "/", name, ".", entry.substr(0, 8),
                            key.capabilities.mode == ExecutionMode::Ptx ? ".ptx" : ".spv");
  std::error_code ignored;
  std::filesystem::create_directories(options().dumpFolder, ignored);
  std::ofstream file(path, std::ios::binary);
  if (!file.write(reinterpret_cast<const char *>(compiled.code.data()), compiled.code.size()).flush())
    log::warning("CHIP_DUMP_SPIRV: cannot write ", path);
}

} // namespace chip::jit

#include "core/TransferKernel.h"

#include "core/CodeObjectFile.h"
#include "core/Launch.h"
#include "core/Region.h"
#include "image/TransferAbi.h"
#include "jit/Background.h"
#include "jit/Builder.h"
#include "support/Log.h"
#include "support/Paths.h"

namespace chip {
namespace {

constexpr Dim3 block{256};
constexpr uint64_t transfersPerBuild = 8;
/// Past this the cost of starting a copy no longer matters, and a driver copes better with odd addresses.
constexpr size_t longestLine = 16 << 20;

} // namespace

bool TransferKernel::submit(backend::Queue &queue, const CopyCommand &copy) { return submit(queue, copy, 0); }

bool TransferKernel::submit(backend::Queue &queue, const FillCommand &fill) {
  uint64_t pattern = fill.value & UINT64_MAX >> (64 - 8 * fill.valueBytes);
  for (uint32_t bits = 8 * fill.valueBytes; bits < 64; bits *= 2)
    pattern |= pattern << bits;
  return submit(queue, {fill.to, nullptr, fill.extent, fill.pitch}, pattern);
}

bool TransferKernel::submit(backend::Queue &queue, const CopyCommand &box, uint64_t pattern) {
  const auto &[rowBytes, rows, slices] = box.extent;
  bool isLine = rows * slices == 1;
  bool aligned = (reinterpret_cast<uintptr_t>(box.to) | (isLine ? 0 : box.toPitch.row | box.toPitch.slice)) %
                     abi::transferPieceBytes ==
                 0;
  uint64_t piecesPerRow = (rowBytes + abi::transferPieceBytes - 1) / abi::transferPieceBytes + !aligned,
           pieces = piecesPerRow * rows * slices;
  if (device.traits().sharesHostMemory || pieces > INT32_MAX ||
      (isLine && ((box.from && rowBytes > longestLine) || !device.traits().startsTransfersSlowly)))
    return false;
  const jit::BuiltKernel *kernel = built.load(std::memory_order_acquire);
  if (!kernel) {
    if (++missed == transfersPerBuild)
      jit::runInBackground([this] { build(); });
    return false;
  }

  Dim3 grid{static_cast<uint32_t>((pieces + block.x - 1) / block.x)};
  struct {
    abi::Transfer transfer;
    abi::LaunchInfo info;
  } argument{{static_cast<char *>(box.to), static_cast<const char *>(box.from), pattern, rowBytes, box.toPitch.row,
              box.toPitch.slice, box.fromPitch.row, box.fromPitch.slice, static_cast<uint32_t>(rows),
              static_cast<uint32_t>(piecesPerRow), static_cast<uint32_t>(pieces)},
             {.grid = {grid.x, 1, 1}, .block = {block.x, 1, 1}}};
  queue.launch(commandFor(*kernel, grid, block, {reinterpret_cast<const uint8_t *>(&argument), sizeof argument}));
  return true;
}

void TransferKernel::build() {
  jit::Program program(readCodeObject((privateFolder() + "/transfer.co").c_str()));
  // Like the device, it is never destroyed.
  built = new jit::BuiltKernel(device.builder().build(program, "transfer", {.block = block}));
  log::info("copies and fills within ", device.info().name, " now run as kernels");
}

} // namespace chip

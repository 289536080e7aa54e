// Becomes lib/chip/transfer.co, which TransferKernel.cpp launches.
#include "../image/TransferAbi.h"

#include <hip/hip_runtime.h>

using chip::abi::transferPieceBytes;

extern "C" __global__ void transfer(chip::abi::Transfer box) {
  uint32_t piece = blockIdx.x * blockDim.x + threadIdx.x;
  if (piece >= box.pieces)
    return;
  uint32_t line = piece / box.piecesPerRow, row = line % box.rows, slice = line / box.rows;
  char *to = box.to + row * box.toRowPitch + slice * box.toSlicePitch;
  uint64_t source = row * box.fromRowPitch + slice * box.fromSlicePitch;
  uint64_t lead = reinterpret_cast<uintptr_t>(to) % transferPieceBytes;
  uint64_t start = uint64_t{piece % box.piecesPerRow} * transferPieceBytes;
  uint64_t begin = max(start, lead) - lead, end = min(start + transferPieceBytes - lead, box.rowBytes);

  uintptr_t sourceAddress = reinterpret_cast<uintptr_t>(box.from) + source + begin;
  bool whole = begin + transferPieceBytes == end;
  if (whole && !box.from) {
    *reinterpret_cast<ulonglong2 *>(to + begin) = make_ulonglong2(box.pattern, box.pattern);
  } else if (whole && sourceAddress % sizeof(uint4) == 0) {
    *reinterpret_cast<uint4 *>(to + begin) = *reinterpret_cast<const uint4 *>(box.from + source + begin);
  } else if (whole && sourceAddress % sizeof(unsigned) == 0) {
    const auto *words = reinterpret_cast<const unsigned *>(box.from + source + begin);
    *reinterpret_cast<uint4 *>(to + begin) = make_uint4(words[0], words[1], words[2], words[3]);
  } else {
    for (uint64_t at = begin; at < end; at++)
      to[at] = box.from ? box.from[source + at] : static_cast<char>(box.pattern >> (lead + at) % 8 * 8);
  }
}

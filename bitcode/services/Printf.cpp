// Writes the records that image/PrintfFormat.h describes.
#include "image/PrintfFormat.h"
#include "services/Services.h"

using chip::abi::FormatScanner;
using chip::abi::FormatStep;

namespace {

constexpr uint32_t maxStringBytes = 1 << 20;

/// Counts every byte, and stores those that it has room for.
struct Writer {
  uint64_t address = 0;
  uint32_t room = 0, length = 0;

  __attribute__((always_inline)) void put(uint8_t byte) {
    if (length < room)
      globalAt<uint8_t>(address)[length] = byte;
    length++;
  }
};

CHIP_INLINE void putString(Writer &writer, const char *text, uint32_t limit) {
  // "(null)", without a constant in memory.
#pragma nounroll
  for (uint64_t letters = text ? 0 : 0x296c6c756e28; letters; letters >>= 8)
    writer.put(letters);
#pragma nounroll
  for (uint32_t i = 0; text && i < limit && text[i]; i++)
    writer.put(text[i]);
  writer.put(0);
}

/// Returns the number of arguments.
CHIP_INLINE int putRecord(Writer &writer, const char *format, const char *arguments) {
  FormatScanner scanner;
  uint32_t offset = 0, precision = 0;
  bool hasPrecision = false;
  int count = 0;
#pragma nounroll
  for (char letter; (letter = *format++);) {
    writer.put(letter);
    FormatStep step = scanner.next(letter);
    // A string need not be terminated within its precision.
    if (letter == '%' || letter == '.') {
      hasPrecision = letter == '.';
      precision = 0;
    } else if (letter >= '0' && letter <= '9') {
      precision = precision * 10 + (letter - '0');
    }
    uint32_t bytes = scanner.argumentBytes(step);
    if (!bytes)
      continue;
    offset = (offset + bytes - 1) & -bytes;
    const char *argument = arguments + offset;
    offset += bytes;
    count++;
    if (step == FormatStep::String) {
      putString(writer, *reinterpret_cast<const char *const *>(argument),
                hasPrecision && precision < maxStringBytes ? precision : maxStringBytes);
      continue;
    }
    if (step == FormatStep::Star)
      precision = *reinterpret_cast<const uint32_t *>(argument);
#pragma nounroll
    for (uint32_t i = 0; i < bytes; i++)
      writer.put(argument[i]);
  }
  writer.put(0);
  return count;
}

/// Gives `writer` room for what it has counted, if there is any.
CHIP_INLINE bool reserve(Writer &writer) {
  chip::abi::Services &state = services();
  uint32_t words = 2 + (writer.length + 3) / 4, start = load(state.recordWords);
  if (start < state.recordCapacityWords)
    start = add(state.recordWords, words);
  bool fits = uint64_t{start} + words <= state.recordCapacityWords;
  uint64_t address = state.records + uint64_t{start} * 4;
  if (start < state.recordCapacityWords)
    *globalAt<uint32_t>(address) = fits ? words : 0;
  if (fits)
    globalAt<uint32_t>(address)[words - 1] = add(*globalAt<uint32_t>(globalAt<uint64_t>(state.records)[-1]), 1);
  else
    add(state.lostRecords, 1);
  if (start == 0)
    ringDoorbell();
  writer.address = address + 4;
  writer.room = writer.length;
  writer.length = 0;
  return fits;
}

} // namespace

CHIP_EXPORT int __chip_printf(const char *format, const void *arguments) {
  if (!format)
    return -1;
  // The first trip measures and the second writes, through one copy of the code.
  Writer writer;
  int count = 0;
#pragma nounroll
  do
    count = putRecord(writer, format, static_cast<const char *>(arguments));
  while (!writer.room && reserve(writer));
  return count;
}

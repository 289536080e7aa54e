#include "core/Printf.h"

#include "image/PrintfFormat.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <optional>

namespace chip {
namespace {

using abi::FormatStep;

/// A conversion with a larger width or precision is printed as it was written.
constexpr long maxFieldWidth = 1 << 20;

/// Gives zeros past the end.
class Reader {
public:
  explicit Reader(ByteView bytes) : rest(bytes) {}

  ByteView take(size_t count) {
    ByteView taken = rest.first(std::min(count, rest.size()));
    rest = rest.subspan(taken.size());
    return taken;
  }
  template <class T> T read() {
    T value{};
    std::ranges::copy(take(sizeof value), reinterpret_cast<uint8_t *>(&value));
    return value;
  }
  std::string readString() {
    std::string text;
    while (char letter = read<char>())
      text += letter;
    return text;
  }

private:
  ByteView rest;
};

/// Whether `conversion` is "%", flags, a width and a precision, in that order and within bounds.
bool wellFormed(const std::string &conversion) {
  const char *next = conversion.c_str() + 1;
  next += std::strspn(next, " #'+-0");
  auto number = [&] {
    long value = 0;
    for (; *next >= '0' && *next <= '9' && value <= maxFieldWidth; next++)
      value = value * 10 + (*next - '0');
    return value <= maxFieldWidth;
  };
  if (!number())
    return false;
  next += *next == '.';
  return number() && !*next;
}

template <class Value> void append(std::string &text, const std::string &prefix, const std::string &type, Value value) {
  std::string format = prefix + type;
  if (!wellFormed(prefix)) {
    text += format;
    return;
  }
  size_t start = text.size(), room = 64;
  for (int attempt = 0; attempt < 2; attempt++) {
    text.resize(start + room);
    size_t length = std::max(std::snprintf(&text[start], room + 1, format.c_str(), value), 0);
    text.resize(start + length);
    if (length <= room)
      break;
    room = length;
  }
}

void formatRecord(Reader record, std::string &text) {
  abi::FormatScanner scanner;
  // Without its length modifiers, which the scanner has made sense of.
  std::string prefix;
  size_t halvings = 0;
  while (char letter = record.read<char>()) {
    std::string type(1, letter);
    switch (scanner.next(letter)) {
    case FormatStep::Text: text += letter; break;
    case FormatStep::Modifier:
      halvings += letter == 'h';
      if (!std::isalpha(letter))
        prefix += letter;
      continue;
    case FormatStep::Star:
      if (int value = record.read<int32_t>(); value < 0 && prefix.ends_with('.'))
        prefix.pop_back();
      else
        prefix += std::to_string(value);
      continue;
    case FormatStep::Integer:
      if (scanner.wide)
        append(text, prefix, "ll" + type, record.read<long long>());
      else
        append(text, prefix, std::string(letter == 'c' ? 0 : std::min<size_t>(halvings, 2), 'h') + type,
               record.read<int>());
      break;
    case FormatStep::Real: append(text, prefix, type, record.read<double>()); break;
    case FormatStep::Pointer:
      if (void *pointer = record.read<void *>(); letter == 'p')
        append(text, prefix, type, pointer);
      break;
    case FormatStep::String: append(text, prefix, type, record.readString().c_str()); break;
    case FormatStep::Percent: text += '%'; break;
    case FormatStep::Unknown: text += prefix + type; break;
    }
    prefix.clear();
    halvings = 0;
  }
  text += prefix;
}

} // namespace

Bytes mergePrintfRecords(std::vector<Bytes> streams) {
  if (streams.size() == 1)
    return std::move(streams[0]);
  std::vector<std::pair<int32_t, ByteView>> records;
  std::optional<uint32_t> origin;
  for (ByteView rest : streams) {
    // A stream keeps its own order. Tickets wrap around, so they count from the first one seen.
    int32_t place = INT32_MIN;
    for (size_t bytes; (bytes = size_t{Reader(rest).read<uint32_t>()} * 4) && bytes <= rest.size();
         rest = rest.subspan(bytes)) {
      auto ticket = Reader(rest.subspan(bytes - 4)).read<uint32_t>();
      origin = origin.value_or(ticket);
      place = std::max(place, static_cast<int32_t>(ticket - *origin));
      records.emplace_back(place, rest.first(bytes));
    }
  }
  std::ranges::stable_sort(records, {}, &decltype(records)::value_type::first);
  Bytes merged;
  for (const auto &[place, record] : records)
    merged.insert(merged.end(), record.begin(), record.end());
  return merged;
}

std::string formatPrintfRecords(ByteView records) {
  std::string text;
  Reader reader(records);
  while (size_t words = reader.read<uint32_t>())
    formatRecord(Reader(reader.take((words - 1) * 4)), text);
  return text;
}

} // namespace chip

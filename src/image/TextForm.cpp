#include "image/TextForm.h"

#include "image/FatBinary.h"

#include <charconv>
#include <cstring>

namespace chip {
namespace {

constexpr std::string_view heading = "// CHIP code object", digits = "0123456789abcdef";
constexpr size_t bytesPerLine = 48;

} // namespace

std::string toTextForm(ByteView codeObject) {
  std::string text(heading);
  for (size_t at = 0; at < codeObject.size(); ++at) {
    if (at % bytesPerLine == 0)
      text += '\n';
    text += {digits[codeObject[at] >> 4], digits[codeObject[at] & 15]};
  }
  return text + '\n';
}

bool isTextForm(const void *start) {
  return std::strncmp(static_cast<const char *>(start), heading.data(), heading.size()) == 0;
}

Bytes toBinaryForm(ByteView codeObject) {
  std::string_view text(reinterpret_cast<const char *>(codeObject.data()), codeObject.size());
  if (!text.starts_with(heading))
    return {codeObject.begin(), codeObject.end()};
  text = text.substr(0, text.find('\0'));
  Bytes bytes;
  for (size_t at = heading.size(); (at = text.find_first_not_of("\r\n", at)) != std::string_view::npos; at += 2) {
    std::string_view pair = text.substr(at, 2);
    if (std::from_chars(pair.begin(), pair.end(), bytes.emplace_back(), 16).ptr - pair.begin() != 2)
      throw InvalidImage("the code object's text is damaged at character " + std::to_string(at));
  }
  return bytes;
}

} // namespace chip

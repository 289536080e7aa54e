#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace chip {

/// Joins strings and numbers.
template <class... Parts> std::string concat(const Parts &...parts) {
  std::string text;
  [[maybe_unused]] auto append = [&]<class Part>(const Part &part) {
    if constexpr (std::is_arithmetic_v<Part>)
      text += std::to_string(part);
    else
      text += std::string_view(part);
  };
  (append(parts), ...);
  return text;
}

} // namespace chip

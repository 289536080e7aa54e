#pragma once

#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <string>

namespace chip {

/// A symbol as its source spells it.
inline std::string demangle(const std::string &symbol) {
  std::unique_ptr<char, decltype(&std::free)> text(
      symbol.starts_with("_Z") ? ::abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  return text ? text.get() : symbol;
}

} // namespace chip

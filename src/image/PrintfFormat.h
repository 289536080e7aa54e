// The reading of a printf format that device and host must agree on. Freestanding.
//
// A record is the format, with its terminator. After each character that takes an argument comes that argument: a
// terminated string for %s, and otherwise its 4 or 8 bytes. Its last word is a ticket, which orders the records of
// different streams. Tickets come from one counter for each device, whose address is in the 8 bytes before a stream's
// first record.
#pragma once

#include <stdint.h>

namespace chip::abi {

enum class FormatStep { Text, Modifier, Star, Integer, Real, Pointer, String, Percent, Unknown };

// Sets are bit masks, since device code has no tables.
consteval uint64_t setOf(const char *members, char first) {
  return *members ? uint64_t{1} << (*members - first) | setOf(members + 1, first) : 0;
}
consteval uint64_t letters(const char *members) { return setOf(members, '@'); }
consteval uint64_t symbols(const char *members) { return setOf(members, ' '); }

/// Takes a format one character at a time.
struct FormatScanner {
  bool inConversion = false;
  bool wide = false;

  __attribute__((always_inline)) constexpr FormatStep next(char letter) {
    if (!inConversion) {
      inConversion = letter == '%';
      wide = false;
      return inConversion ? FormatStep::Modifier : FormatStep::Text;
    }
    if (letter == '*')
      return FormatStep::Star;
    if (among(letter, letters("ljztqL")))
      wide = true;
    if (among(letter, letters("ljztqLh")) || among(letter, symbols(" #'+-.0123456789"), ' '))
      return FormatStep::Modifier;
    inConversion = false;
    wide = wide && letter != 'c';
    return among(letter, letters("diouxXc"))    ? FormatStep::Integer
           : among(letter, letters("aAeEfFgG")) ? FormatStep::Real
           : among(letter, letters("pn"))       ? FormatStep::Pointer
           : letter == 's'                      ? FormatStep::String
           : letter == '%'                      ? FormatStep::Percent
                                                : FormatStep::Unknown;
  }

  /// Of the argument that the last step takes; 0 for none.
  __attribute__((always_inline)) constexpr uint32_t argumentBytes(FormatStep step) const {
    if (step == FormatStep::Star || step == FormatStep::Integer)
      return wide && step == FormatStep::Integer ? 8 : 4;
    return step == FormatStep::Real || step == FormatStep::Pointer || step == FormatStep::String ? 8 : 0;
  }

private:
  __attribute__((always_inline)) static constexpr bool among(char letter, uint64_t set, char first = '@') {
    auto place = static_cast<uint32_t>(letter - first);
    return place < 64 && (set >> place & 1);
  }
};

} // namespace chip::abi

// Where HIP's printf differs from CUDA's: it prints nothing for a null string, and returns the length of its text.
#include "Primitives.h"
#include "image/PrintfFormat.h"

using chip::abi::FormatScanner;
using chip::abi::FormatStep;

namespace {

/// One conversion, or one character of plain text.
struct Field {
  FormatStep step;
  char letter;
  bool wide;
  /// The characters from its "%" on, and how many of them are length modifiers and `h`.
  int characters, modifiers, halvings;
  bool signs, alternate;
  int width, precision = -1;
  char *argument;

  template <class T> T value() const { return *reinterpret_cast<const T *>(argument); }
};

class Fields {
public:
  Fields(const char *format, void *arguments) : rest(format), arguments(static_cast<char *>(arguments)) {}

  bool next(Field &field) {
    field = {};
    while ((field.letter = *rest)) {
      rest++;
      field.characters++;
      field.step = scanner.next(field.letter);
      field.wide = scanner.wide;
      if (uint32_t bytes = scanner.argumentBytes(field.step)) {
        offset = (offset + bytes - 1) & -bytes;
        field.argument = arguments + offset;
        offset += bytes;
      }
      if (field.step != FormatStep::Modifier && field.step != FormatStep::Star)
        return true;
      modify(field);
    }
    return false;
  }

private:
  static void modify(Field &field) {
    char letter = field.letter;
    int &number = field.precision < 0 ? field.width : field.precision;
    if (letter == '*')
      number = field.precision < 0 ? __builtin_abs(field.value<int>()) : field.value<int>();
    else if (letter >= '0' && letter <= '9')
      number = number * 10 + (letter - '0');
    else if (letter == '.')
      field.precision = 0;
    field.signs |= letter == '+' || letter == ' ';
    field.alternate |= letter == '#';
    field.halvings += letter == 'h';
    field.modifiers += letter >= 'A';
  }

  FormatScanner scanner;
  const char *rest;
  char *arguments;
  uint32_t offset = 0;
};

CHIP_INLINE int larger(int one, int other) { return __builtin_elementwise_max(one, other); }

int digitsOf(uint64_t value, unsigned base) {
  int count = 0;
  for (; value; value /= base)
    count++;
  return count;
}

int integerLength(const Field &field) {
  bool isSigned = field.letter == 'd' || field.letter == 'i', hexadecimal = (field.letter | ' ') == 'x';
  int unused = field.wide ? 0 : field.halvings > 1 ? 56 : field.halvings ? 48 : 32;
  uint64_t top = (field.wide ? field.value<uint64_t>() : field.value<uint32_t>()) << unused;
  bool negative = isSigned && static_cast<int64_t>(top) < 0;
  uint64_t magnitude = (negative ? -top : top) >> unused;
  int digits = digitsOf(magnitude, hexadecimal ? 16 : field.letter == 'o' ? 8 : 10);
  digits += field.alternate && field.letter == 'o';
  return larger(digits, field.precision < 0 ? 1 : field.precision) + (negative || (isSigned && field.signs)) +
         (field.alternate && hexadecimal && magnitude ? 2 : 0);
}

/// The exact decimal digits of `mantissa` times 2 to the `power`.
class Decimal {
public:
  Decimal(uint64_t mantissa, int power) : fraction(mantissa ? larger(-power, 0) : 0) {
    do
      digits[count++] = mantissa % 10;
    while (mantissa /= 10);
    // Halving is multiplying by five and moving the point.
    for (int step = __builtin_abs(power); step > 0; step--)
      multiplyAndAdd(0, power < 0 ? 5 : 2, 0);
  }

  /// The power of ten of the first digit.
  int exponent() const { return count - 1 - fraction; }

  /// Keeps the first `kept` digits, with ties to even. Returns how many are left without trailing zeros.
  int round(int kept) {
    int first = larger(count - kept, 0), last = 0;
    while (last < count && !digits[last])
      last++;
    if (first && (digits[first - 1] > 5 || (digits[first - 1] == 5 && (last < first - 1 || digits[first] % 2))))
      multiplyAndAdd(first, 1, 1);
    while (first < count - 1 && !digits[first])
      first++;
    return count - first;
  }

private:
  void multiplyAndAdd(int from, int factor, int carry) {
    for (int i = from; i < count; i++, carry /= 10)
      digits[i] = (carry += digits[i] * factor) % 10;
    if (carry)
      digits[count++] = carry;
  }

  /// The lowest first. No double has more.
  uint8_t digits[768];
  int count = 0, fraction;
};

int realLength(const Field &field) {
  auto bits = field.value<uint64_t>();
  int sign = bits >> 63 || field.signs, biased = bits >> 52 & 0x7ff, power = larger(biased, 1) - 1023;
  uint64_t mantissa = (bits & ~0ull >> 12) | uint64_t{biased != 0} << 52;
  auto point = [&](int decimals) { return decimals + (decimals || field.alternate); };
  char style = field.letter | ' ';
  if (biased == 0x7ff)
    return sign + 3;
  if (style == 'a') {
    int needed = 13 - __builtin_ctzll(mantissa | 1ull << 52) / 4;
    return sign + 5 + point(field.precision < 0 ? needed : field.precision) +
           larger(digitsOf(mantissa ? __builtin_abs(power) : 0, 10), 1);
  }
  Decimal decimal(mantissa, power - 52);
  int decimals = field.precision < 0 ? 6 : field.precision;
  int kept = style == 'g' ? larger(decimals, 1) : 1 + decimals + (style == 'f' ? larger(decimal.exponent(), 0) : 0);
  int significant = decimal.round(kept), exponent = decimal.exponent();
  if (style == 'g') {
    style = exponent < -4 || exponent >= kept ? 'e' : 'f';
    decimals = larger((field.alternate ? kept : significant) - 1 - (style == 'f' ? exponent : 0), 0);
  }
  return sign + point(decimals) + (style == 'f' ? larger(exponent, 0) + 1 : __builtin_abs(exponent) > 99 ? 6 : 5);
}

int stringLength(const Field &field) {
  const char *text = field.value<const char *>();
  int length = 0;
  while (text && length != field.precision && text[length])
    length++;
  return length;
}

int pointerLength(const Field &field) {
  int digits = digitsOf(field.value<uint64_t>(), 16);
  return digits ? field.signs + 2 + larger(digits, field.precision) : sizeof "(nil)" - 1;
}

int lengthOf(const Field &field) {
  switch (field.step) {
  case FormatStep::Integer: return larger(field.width, field.letter == 'c' ? 1 : integerLength(field));
  case FormatStep::Real: return larger(field.width, realLength(field));
  case FormatStep::String: return larger(field.width, stringLength(field));
  case FormatStep::Pointer: return field.letter == 'n' ? 0 : larger(field.width, pointerLength(field));
  case FormatStep::Unknown: return field.characters - field.modifiers;
  default: return 1;
  }
}

} // namespace

CHIP_EXPORT void __chip_blank_null_strings(const char *format, void *arguments) {
  if (!format)
    return;
  const char *empty = format;
  while (*empty)
    empty++;
  Fields fields(format, arguments);
  for (Field field; fields.next(field);)
    if (field.step == FormatStep::String && !field.value<const char *>())
      *reinterpret_cast<const char **>(field.argument) = empty;
}

CHIP_EXPORT __attribute__((pure)) int __chip_printed_length(const char *format, void *arguments) {
  if (!format)
    return -1;
  int length = 0;
  Fields fields(format, arguments);
  for (Field field; fields.next(field);)
    length += lengthOf(field);
  return length;
}

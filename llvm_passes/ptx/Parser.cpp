#include "ptx/Parser.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

using namespace llvm;

namespace chip::ptx {
namespace {

bool inName(char c) { return isAlnum(c) || c == '_' || c == '%'; }

class Parser {
public:
  explicit Parser(StringRef text) : rest(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    unsigned scopes = 0;
    while (skipSpace(), !rest.empty()) {
      if (accept(";"))
        continue;
      if (accept("{")) {
        requireShallow(++scopes);
        all.push_back({Statement::Open});
      } else if (accept("}")) {
        scopes -= scopes > 0;
        all.push_back({Statement::Close});
      } else if (accept(".pragma")) {
        rest = rest.split(';').second;
      } else {
        all.push_back(accept(".reg") ? registers() : instructionOrLabel());
      }
    }
    return all;
  }

private:
  [[noreturn]] void fail() const {
    throw Problem(rest.empty() ? "inline PTX that ends early"
                               : "the PTX at '" + rest.take_front(40).split('\n').first.rtrim().str() + "'");
  }

  static void requireShallow(unsigned depth) {
    if (depth > maxNesting)
      throw Problem("inline PTX nested more than " + std::to_string(maxNesting) + " deep");
  }

  void skipSpace() {
    for (rest = rest.ltrim(); rest.starts_with("//") || rest.starts_with("/*"); rest = rest.ltrim())
      rest = rest.drop_front(2).split(rest[1] == '/' ? "\n" : "*/").second;
  }

  bool accept(StringRef token) {
    skipSpace();
    return rest.consume_front(token);
  }

  void expect(StringRef token) {
    if (!accept(token))
      fail();
  }

  std::string name() {
    skipSpace();
    std::string text;
    while (!rest.empty()) {
      // Labels are local to their statement here, so they need no unique number.
      if (rest.consume_front("${:uid}"))
        continue;
      if (rest.consume_front("$$")) {
        text += '$';
      } else if (inName(rest.front()) || rest.starts_with("::")) {
        size_t length = rest.front() == ':' ? 2 : 1;
        text += rest.take_front(length);
        rest = rest.drop_front(length);
      } else {
        break;
      }
    }
    if (text.empty())
      fail();
    return text;
  }

  uint64_t integer(unsigned radix) {
    uint64_t value = 0;
    if (rest.consumeInteger(radix, value))
      fail();
    return value;
  }

  Operand literal() {
    if (rest.consume_front_insensitive("0f") || rest.consume_front_insensitive("0d"))
      return {.kind = Operand::RealBits, .number = integer(16)};
    StringRef after = rest.drop_while(isDigit);
    if (after.starts_with(".") || after.starts_with_insensitive("e")) {
      std::string digits = rest.take_front(400).str();
      char *end = nullptr;
      double value = std::strtod(digits.c_str(), &end);
      rest = rest.drop_front(end - digits.c_str());
      return {.kind = Operand::Real, .number = std::bit_cast<uint64_t>(value)};
    }
    Operand result{.kind = Operand::Integer, .number = integer(0)};
    rest.consume_front_insensitive("u");
    return result;
  }

  Operand primary(unsigned depth) {
    requireShallow(depth);
    for (const char *sign : {"-", "!", "~"})
      if (accept(sign))
        return {.kind = Operand::Expression, .text = sign, .parts = {primary(depth + 1)}};
    if (accept("("))
      return std::move(list(")", depth).front());
    if (accept("["))
      return {.kind = Operand::Address, .parts = list("]", depth)};
    if (accept("{"))
      return {.kind = Operand::Vector, .parts = list("}", depth)};
    if (!rest.empty() && isDigit(rest.front()))
      return literal();

    Operand result{Operand::Argument};
    if (!rest.starts_with("$$") && rest.consume_front("$"))
      result.number = integer(10);
    else
      result = {Operand::Name, name()};
    if (rest.consume_front("."))
      result.selector = name();
    return result;
  }

  Operand expression(unsigned depth, size_t level = 0) {
    static const std::vector<std::vector<StringRef>> levels{{"|"}, {"<<", ">>"}, {"+", "-"}, {"*"}};
    if (level == levels.size())
      return primary(depth);
    Operand left = expression(depth, level + 1);
    for (;;) {
      auto sign = find_if(levels[level], [&](StringRef token) { return accept(token); });
      if (sign == levels[level].end())
        return left;
      requireShallow(++depth);
      Operand joined{Operand::Expression, sign->str()};
      joined.parts.push_back(std::move(left));
      joined.parts.push_back(expression(depth, level + 1));
      left = std::move(joined);
    }
  }

  std::vector<Operand> list(StringRef closer, unsigned depth) {
    std::vector<Operand> operands;
    do
      operands.push_back(expression(depth + 1));
    while (accept(","));
    expect(closer);
    return operands;
  }

  Statement registers() {
    expect(".");
    Statement statement{Statement::Registers, name()};
    do {
      Operand &declared = statement.operands.emplace_back(Operand{Operand::Name, name()});
      if (accept("<")) {
        skipSpace();
        declared.number = integer(10);
        expect(">");
      }
    } while (accept(","));
    expect(";");
    return statement;
  }

  Statement instructionOrLabel() {
    Statement statement{Statement::Instruction};
    if (accept("@"))
      statement.guard = primary(0);
    statement.name = name();
    if (!statement.guard && accept(":"))
      return {Statement::Label, statement.name};
    while (accept("."))
      statement.name += "." + name();
    if (!accept(";"))
      statement.operands = list(";", 0);
    return statement;
  }

  StringRef rest;
};

} // namespace

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

} // namespace chip::ptx

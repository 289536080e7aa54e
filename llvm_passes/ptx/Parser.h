// The text of an inline assembly statement, as LLVM holds it, to a list of PTX statements.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace chip::ptx {

/// Says why some PTX cannot be translated.
struct Problem : std::runtime_error {
  using runtime_error::runtime_error;
};

constexpr unsigned maxNesting = 64;

struct Operand {
  enum Kind {
    /// A register, a label or "_", in `text`.
    Name,
    /// The assembly statement's operand `number`.
    Argument,
    Integer,
    /// A floating-point literal in hexadecimal, with its bits in `number`.
    RealBits,
    /// One in decimal, with a double's bits in `number`.
    Real,
    /// {a, b}
    Vector,
    /// [a]
    Address,
    /// The operator `text` on one or two parts. "|" also joins two destinations.
    Expression
  };

  Kind kind;
  std::string text;
  uint64_t number = 0;
  /// What follows a dot, as in %tid.x.
  std::string selector;
  std::vector<Operand> parts;
};

struct Statement {
  enum Kind { Open, Close, Label, Registers, Instruction };

  Kind kind;
  /// With its modifiers, as in "add.cc.u32". For registers, their type.
  std::string name;
  /// For registers, their names, with the count of a range such as r<4> in `number`.
  std::vector<Operand> operands;
  std::optional<Operand> guard;
};

/// Throws Problem.
std::vector<Statement> parse(std::string_view text);

} // namespace chip::ptx

// Turns spellings that nvcc takes into those that Clang takes, between the preprocessor and the parser.
#pragma once

#include <clang/Lex/Token.h>
#include <llvm/ADT/SmallVector.h>

namespace clang {
class Preprocessor;
}

namespace chip {

class Respeller {
public:
  explicit Respeller(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  /// Takes each token that the parser is about to get. May change it and those that follow.
  void respell(clang::Token &token);

private:
  /// Reads ahead as far as need be.
  clang::Token &at(size_t index);
  void erase(size_t index, size_t count);
  clang::Token word(llvm::StringRef text);
  /// The name in the __attribute__((name)) that starts at `index`; empty if none does.
  llvm::StringRef qualifierAt(size_t index);
  /// How many tokens from the first make three of this bracket; 0 if they do not.
  size_t threeBrackets(char bracket);

  void applyRules();
  void openLaunch();
  void continueLaunch();
  void escapeRegisters();
  void respellQualifier();
  void defineExternShared();
  bool dropIdleUnroll();

  clang::Preprocessor &preprocessor;
  /// The token at hand, and those read ahead.
  llvm::SmallVector<clang::Token, 16> tokens;
  clang::tok::TokenKind previous = clang::tok::unknown;
  /// Between the brackets of a launch, how many other brackets are open.
  std::optional<int> launchDepth;
};

} // namespace chip

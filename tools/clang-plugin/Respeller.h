// Turns spellings that nvcc takes into those that Clang takes, between the preprocessor and the parser.
#pragma once

#include <clang/Lex/Token.h>
#include <llvm/ADT/SmallVector.h>

#include <functional>
#include <optional>

namespace clang {
class Preprocessor;
}

namespace chip {

class Respeller {
public:
  /// `inDeviceFunction` says where the parser is.
  Respeller(clang::Preprocessor &preprocessor, std::function<bool()> inDeviceFunction)
      : preprocessor(preprocessor), inDeviceFunction(std::move(inDeviceFunction)) {}

  /// Takes each token that the parser is about to get. May change it and those that follow.
  void respell(clang::Token &token);

private:
  /// Reads ahead as far as need be.
  clang::Token &at(size_t index);
  void erase(size_t index, size_t count);
  /// Puts the tokens of `text` before `index`.
  void insert(size_t index, llvm::StringRef text);
  void replace(size_t index, llvm::StringRef text);
  /// The name in the __attribute__((name)) that starts at `index`; empty if none does.
  llvm::StringRef qualifierAt(size_t index);
  /// How many tokens from `index` make three of this bracket; 0 if they do not.
  size_t threeBrackets(size_t index, char bracket);
  bool continuesTemplateName(const clang::Token &token) const;
  bool mayStartChildLaunch(const clang::Token &token) const;

  void applyRules();
  void openLaunch();
  void continueLaunch();
  void wrapChildLaunch();
  void markMemberTemplate();
  void escapeRegisters();
  void respellQualifier();
  void defineExternShared();
  bool dropIdleUnroll();

  clang::Preprocessor &preprocessor;
  std::function<bool()> inDeviceFunction;
  /// The token at hand, and those read ahead.
  llvm::SmallVector<clang::Token, 16> tokens;
  clang::tok::TokenKind previous = clang::tok::unknown;
  /// Between the brackets of a launch, how many other brackets are open.
  std::optional<int> launchDepth;
};

} // namespace chip

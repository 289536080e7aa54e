// The tables of flags, and the parser that they drive.
#pragma once

#include "Request.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <deque>

namespace chip::driver {

struct Parser {
  Request request;
  std::deque<std::string> pending;
  /// The flag at hand, as it was spelled, and its value.
  std::string name, value;
  /// From the last -x.
  std::string language;
  unsigned optionsFiles = 0;

  void stopAt(Action action) { request.action = std::max(request.action, action); }
  void addLinkerFlag(std::string flag) { request.inputs.push_back({Input::LinkerFlag, std::move(flag)}); }
  /// Takes a flag of GCC or Clang that no table lists.
  void forward(const std::string &flag);
  /// Reads the words of an options file next.
  void insertFile(const std::string &path);
  bool truth() const;
  [[noreturn]] void refuse(const std::string &reason) const;
};

struct Flag {
  /// Separated by spaces.
  llvm::StringRef names;
  /// A Value follows as the next word or after '='. A Joined one may also follow directly, as in -Ifolder.
  enum Arity { Switch, Value, Joined } arity;
  /// Null for a flag that means nothing here and cannot change a result.
  void (*apply)(Parser &) = nullptr;
};

llvm::ArrayRef<Flag> commonFlags();
llvm::ArrayRef<Flag> hipccFlags();
llvm::ArrayRef<Flag> nvccFlags();

/// Splits as a shell would, without expanding anything.
Words splitWords(llvm::StringRef text);

} // namespace chip::driver

// Gives declarations the meaning that they have for nvcc, before Clang checks them.
#pragma once

#include <memory>

namespace clang {
class Sema;
}

namespace chip {

class DeclarationWatch {
public:
  virtual ~DeclarationWatch() = default;
  /// It works as a "#pragma clang attribute" does, and like one it must not be active at the end of the source.
  virtual void setActive(bool active) = 0;
};

std::unique_ptr<DeclarationWatch> watchDeclarations(clang::Sema &sema);

} // namespace chip

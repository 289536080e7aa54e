// Gives declarations the meaning that they have for nvcc, before Clang checks them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <memory>

namespace clang {
class Sema;
}

namespace chip {

/// Marks the lambda around a launch from device code.
constexpr llvm::StringRef childLaunchAnnotation = "chip.child-launch";

class DeclarationWatch {
public:
  virtual ~DeclarationWatch() = default;
  /// It works as a "#pragma clang attribute" does, and like one it must not be active at the end of the source.
  virtual void setActive(bool active) = 0;
  virtual bool inDeviceFunction() const = 0;
  /// Withdraws the errors that Clang has deferred for naming kernels in the marked lambdas.
  virtual void allowChildLaunches() = 0;
};

std::unique_ptr<DeclarationWatch> watchDeclarations(clang::Sema &sema);

} // namespace chip

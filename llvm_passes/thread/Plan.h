// How thread mode carries out each of a kernel's synchronisation points.
#pragma once

#include "support/Target.h"

#include <llvm/IR/Instructions.h>

namespace chip {

struct Plan {
  /// Warps are the driver's subgroups.
  bool subgroups = false;
  /// The points that every work-item concerned reaches together, which the driver can do as they are.
  std::vector<llvm::CallInst *> direct;
  /// The others, for which the kernel from `start` on runs inside a loop.
  std::vector<llvm::CallInst *> suspended;
  llvm::Instruction *start = nullptr;
  /// The lanes of a warp reach every point together.
  bool warpsStayWhole = true;
};

Plan makePlan(llvm::Function &kernel, const Target &target);

} // namespace chip

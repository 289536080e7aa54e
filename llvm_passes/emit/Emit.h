// The SPIR-V that a driver gets.
#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

/// `module` has been through llvm_passes/legalize. The result declares only the capabilities that it uses.
Bytes emitSpirv(llvm::Module &module, const Target &target);

/// A call of this followed by a number is that instruction of OpenCL.std.
constexpr llvm::StringLiteral openclPrefix = "opencl.";

/// Whether LLVM's intrinsics, vectors of pointers and bit casts of masks may go to the driver as they are.
inline bool takesIntrinsics(const Capabilities &capabilities) {
  return capabilities.mode == ExecutionMode::Block && capabilities.maskedIntrinsics;
}

inline bool hasExtension(const Capabilities &capabilities, llvm::StringRef name) {
  return llvm::is_contained(capabilities.spirvExtensions, name);
}

constexpr const char *floatAtomicsExtension = "SPV_EXT_shader_atomic_float_add";
constexpr const char *clockExtension = "SPV_KHR_shader_clock";

/// The instruction of OpenCL.std that does what this intrinsic does.
std::optional<uint32_t> openclInstruction(llvm::Intrinsic::ID intrinsic);

} // namespace chip

// From the flat form after thread mode or block mode to what this device's SPIR-V can say.
#pragma once

#include "support/Pipeline.h"

#include <llvm/IR/IRBuilder.h>

namespace chip {

/// Runs the passes below, which leave `module` ready for emitSpirv.
void legalize(llvm::Module &module, Target &target);

void lowerTimers(llvm::Module &module, Target &target);
/// memcpy, memmove and memset become loads and stores.
void expandMemoryIntrinsics(llvm::Module &module, Target &target);
/// Leaves only the atomics that the device has, on integers unless they add floats.
void expandAtomics(llvm::Module &module, Target &target);
/// Vectors of lengths that SPIR-V lacks become scalars, as do masked accesses where the driver has none.
void scalarizeVectors(llvm::Module &module, Target &target);
/// Leaves only the intrinsics that the driver takes or that OpenCL.std has.
void expandIntrinsics(llvm::Module &module, Target &target);
/// Computes with floats in place of bfloat16, and of half without fp16.
void promoteHalves(llvm::Module &module, Target &target);
/// Without fp64, doubles become integers and calls of the softfp library.
void softenDoubles(llvm::Module &module, Target &target);
/// Division and floating-point conversion of integers past 64 bits become loops and shifts.
void expandWideArithmetic(llvm::Module &module, Target &target);
/// Integers of widths that SPIR-V lacks become 64-bit words.
void splitIntegers(llvm::Module &module, Target &target);
/// Rewrites the instructions that SPIR-V does not have for booleans, pointers, vectors or structs.
void expandOperations(llvm::Module &module, Target &target);
/// Variables become arrays of scalars, and addresses within structs become byte offsets.
void flattenObjects(llvm::Module &module, Target &target);
/// A parameter block past the driver's limit is read from global memory. Also for PTX.
void moveLargeParameters(llvm::Module &module, Target &target);
/// Moves to SPIR's address spaces, and leaves generic only the pointers whose memory is not known.
void assignAddressSpaces(llvm::Module &module, Target &target);
/// Without a generic address space, generic pointers carry their memory in their top bits.
void tagGenericPointers(llvm::Module &module, Target &target);
/// Throws Unsupported for a call that no driver could resolve. Also for PTX.
void refuseUndefinedFunctions(llvm::Module &module, Target &target);

/// Part of building the kernel form: in thread mode, the fast math functions become the driver's.
void useNativeMath(llvm::Module &module, Target &target);

/// Calls an instruction of OpenCL.std whose result has the type of its first operand.
llvm::Value *callOpencl(llvm::IRBuilderBase &builder, uint32_t instruction, llvm::ArrayRef<llvm::Value *> operands);

/// Whether `use` is the address that its user reads or writes.
bool isAddress(const llvm::Use &use);

/// A load or store of a struct, array or vector, member by member.
llvm::Value *splitAccess(llvm::IRBuilder<> &builder, llvm::Instruction &access);
/// A bit cast made of element accesses and shifts.
llvm::Value *castByElement(llvm::IRBuilderBase &builder, llvm::Value *value, llvm::Type *to);

/// Whether any value or variable has, or contains, a type that passes `test`.
bool mentionsType(llvm::Module &module, llvm::function_ref<bool(llvm::Type *)> test);
/// The floating-point types that pass `test`, on which no arithmetic is left, become integers.
void replaceFloats(llvm::Module &module, llvm::function_ref<bool(llvm::Type *)> test);

/// The integer type, or vector of them, whose elements are as wide as `type`'s.
inline llvm::Type *bitsTypeOf(llvm::Type *type) {
  return type->getWithNewType(llvm::Type::getIntNTy(type->getContext(), type->getScalarSizeInBits()));
}

/// An integer, or a vector of them, of a width that SPIR-V lacks.
inline bool isOddInteger(llvm::Type *type) {
  return type->isIntOrIntVectorTy() && !llvm::is_contained({1u, 8u, 16u, 32u, 64u}, type->getScalarSizeInBits());
}

} // namespace chip

// The gang's code for each kind of instruction.
#pragma once

#include "block/WideValues.h"

namespace chip {

/// Vectors for an instruction without side effects. They are right in the running lanes and never trap in the others.
Parts widenArithmetic(WideValues &wide, llvm::Instruction &instruction);

/// The scalars, and the check if it is guessed, for such an instruction that has a shape.
WideValue computeBases(WideValues &wide, llvm::Instruction &instruction);

/// Each of these defines the instruction's value. An access may take its neighbours in the same struct with it.
void widenLoad(WideValues &wide, llvm::LoadInst &load);
void widenStore(WideValues &wide, llvm::StoreInst &store);
/// For a load or store of an array.
void widenRow(WideValues &wide, llvm::Instruction &access);
void widenAtomic(WideValues &wide, llvm::AtomicRMWInst &atomic);
/// For ballot and the active mask.
void widenVote(WideValues &wide, llvm::CallInst &call);
void widenReadLane(WideValues &wide, llvm::CallInst &call);
/// Runs any instruction in one running lane after another.
void serialize(WideValues &wide, llvm::Instruction &instruction);

/// A pointer that differs between lanes, as `base + indices * stride`. The base is null where none is shared.
struct IndexedAddress {
  IndexedAddress(WideValues &wide, llvm::Value *pointer, int64_t offset = 0);
  /// The pointer, or vector of pointers, for one element or part of `indices`.
  llvm::Value *at(llvm::IRBuilderBase &builder, llvm::Value *index) const;

  llvm::Type *pointerType;
  llvm::Value *base = nullptr;
  uint64_t stride = 1;
  Parts indices;
};

/// A gang's value in memory, where a loop can reach its lanes.
class LaneArray {
public:
  LaneArray(WideValues &wide, llvm::Type *type);
  LaneArray(WideValues &wide, const Parts &parts);

  llvm::Value *get(llvm::Value *lane) const;
  void set(llvm::Value *lane, llvm::Value *value) const;
  Parts parts() const;

private:
  llvm::Value *address(llvm::Value *lane) const;

  WideValues &wide;
  llvm::Type *type, *stored;
  llvm::Value *memory;
};

/// Runs `body` for each running lane, in rising order. What it returns is passed to the next, starting with `carried`,
/// which may be null; the last is the result.
llvm::Value *forEachLane(WideValues &wide, llvm::Value *carried,
                         llvm::function_ref<llvm::Value *(llvm::Value *lane, llvm::Value *carried)> body);

} // namespace chip

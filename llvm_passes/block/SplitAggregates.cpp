// Struct and array values become their fields. Those that a call or an exchange gives are taken apart right after it.
#include "block/Passes.h"

#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace chip {
namespace {

class Splitter {
public:
  /// The field at `path`, which is not an aggregate itself.
  Value *field(Value *whole, std::vector<unsigned> path) {
    if (path.empty())
      return whole;
    auto key = std::pair(whole, path);
    if (auto known = fields.find(key); known != fields.end())
      return known->second;
    if (auto *constant = dyn_cast<Constant>(whole))
      return field(constant->getAggregateElement(path.front()), {path.begin() + 1, path.end()});
    if (auto *part = dyn_cast<ExtractValueInst>(whole)) {
      path.insert(path.begin(), part->idx_begin(), part->idx_end());
      return field(part->getAggregateOperand(), path);
    }
    if (auto *insertion = dyn_cast<InsertValueInst>(whole)) {
      auto [outer, inner] = std::ranges::mismatch(insertion->getIndices(), path);
      return outer == insertion->idx_end() ? field(insertion->getInsertedValueOperand(), {inner, path.end()})
                                           : field(insertion->getAggregateOperand(), path);
    }
    Type *type = ExtractValueInst::getIndexedType(whole->getType(), path);
    IRBuilder<> builder(cast<Instruction>(whole));
    if (auto *phi = dyn_cast<PHINode>(whole)) {
      PHINode *result = builder.CreatePHI(type, phi->getNumIncomingValues());
      fields[key] = result;
      for (Use &incoming : phi->incoming_values())
        result->addIncoming(field(incoming, path), phi->getIncomingBlock(incoming));
      return result;
    }
    if (auto *select = dyn_cast<SelectInst>(whole))
      return fields[key] = builder.CreateSelect(select->getCondition(), field(select->getTrueValue(), path),
                                                field(select->getFalseValue(), path));
    if (auto *freeze = dyn_cast<FreezeInst>(whole))
      return fields[key] = builder.CreateFreeze(field(freeze->getOperand(0), path));
    if (auto *load = dyn_cast<LoadInst>(whole)) {
      auto [pointer, alignment] = address(builder, *load, path);
      return fields[key] = builder.CreateAlignedLoad(type, pointer, alignment, load->isVolatile());
    }
    builder.SetInsertPoint(cast<Instruction>(whole)->getNextNode());
    return fields[key] = builder.CreateExtractValue(whole, path);
  }

  void storeFields(StoreInst &store, Type *type, const std::vector<unsigned> &path) {
    if (!type->isAggregateType()) {
      IRBuilder<> builder(&store);
      auto [pointer, alignment] = address(builder, store, path);
      builder.CreateAlignedStore(field(store.getValueOperand(), path), pointer, alignment, store.isVolatile());
      return;
    }
    for (unsigned index = 0; Type *inner = ExtractValueInst::getIndexedType(type, index); index++) {
      std::vector<unsigned> longer = path;
      longer.push_back(index);
      storeFields(store, inner, longer);
    }
  }

private:
  static std::pair<Value *, Align> address(IRBuilder<> &builder, Instruction &access, ArrayRef<unsigned> path) {
    SmallVector<Value *> indices{builder.getInt32(0)};
    for (unsigned index : path)
      indices.push_back(builder.getInt32(index));
    int64_t offset = access.getDataLayout().getIndexedOffsetInType(getLoadStoreType(&access), indices);
    return {builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset)),
            commonAlignment(getLoadStoreAlignment(&access), offset)};
  }

  std::map<std::pair<Value *, std::vector<unsigned>>, Value *> fields;
};

} // namespace

void splitAggregates(Function &kernel) {
  Splitter splitter;
  SmallVector<Instruction *> stores;
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> replacements;
  for (Instruction *instruction : SmallVector<Instruction *>(make_pointer_range(instructions(kernel)))) {
    if (auto *part = dyn_cast<ExtractValueInst>(instruction); part && !part->getType()->isAggregateType()) {
      replacements.emplace_back(part, splitter.field(part->getAggregateOperand(), part->getIndices()));
    } else if (isa<StoreInst>(instruction) && getLoadStoreType(instruction)->isAggregateType()) {
      splitter.storeFields(cast<StoreInst>(*instruction), getLoadStoreType(instruction), {});
      stores.push_back(instruction);
    }
  }
  for (auto &[part, value] : replacements)
    part->replaceAllUsesWith(value);
  for (Instruction *store : stores)
    store->eraseFromParent();
}

} // namespace chip

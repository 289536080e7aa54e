// The order in which a gang runs basic blocks when its lanes take different paths.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <deque>

namespace chip {

/// The dominator tree, in which a loop is a node of its own: its header comes first, and what the loop dominates from
/// outside follows. The tree's preorder puts every block after its predecessors, back edges aside.
/// The function is reducible, has one return, and its loops are in simplified and closed form.
class BlockTree {
public:
  struct Node {
    llvm::BasicBlock *block = nullptr;
    /// Set for the node that stands for a loop; `body` is then the node of its header.
    llvm::Loop *loop = nullptr;
    Node *body = nullptr;
    Node *parent = nullptr;
    llvm::SmallVector<Node *, 2> children;
    /// The places of the blocks of this subtree.
    unsigned begin = 0, end = 0;
  };

  explicit BlockTree(llvm::Function &function);

  const Node &root() const { return nodes.front(); }
  llvm::ArrayRef<llvm::BasicBlock *> order() const { return blocks; }
  llvm::ArrayRef<llvm::BasicBlock *> blocksOf(const Node &node) const {
    return order().slice(node.begin, node.end - node.begin);
  }
  unsigned placeOf(const llvm::BasicBlock *block) const { return nodeOf(block).begin; }
  /// For a header, its loop's node.
  const Node &nodeOf(const llvm::BasicBlock *block) const { return *outerNodes.lookup(block); }
  const llvm::LoopInfo &loops() const { return loopInfo; }

private:
  void number(Node &node);

  llvm::DominatorTree dominators;
  llvm::LoopInfo loopInfo;
  std::deque<Node> nodes;
  llvm::DenseMap<const llvm::BasicBlock *, Node *> outerNodes;
  std::vector<llvm::BasicBlock *> blocks;
};

} // namespace chip

#include "block/BlockTree.h"

#include "simt/SyncPoints.h"

using namespace llvm;

namespace chip {

BlockTree::BlockTree(Function &function) : dominators(function), loopInfo(dominators) {
  for (BasicBlock *block : orderBlocks(function, loopInfo)) {
    Node &node = nodes.emplace_back();
    node.block = block;
    outerNodes[block] = &node;
    if (loopInfo.isLoopHeader(block)) {
      node.loop = loopInfo.getLoopFor(block);
      node.body = &nodes.emplace_back();
      node.body->block = block;
    }
    if (block->isEntryBlock())
      continue;
    BasicBlock *dominator = dominators[block]->getIDom()->getBlock();
    node.parent = outerNodes[dominator];
    if (node.parent->body)
      node.parent = node.parent->body;
    for (Loop *loop = loopInfo.getLoopFor(dominator); loop && !loop->contains(block); loop = loop->getParentLoop())
      node.parent = outerNodes[loop->getHeader()];
    node.parent->children.push_back(&node);
  }
  number(nodes.front());
}

void BlockTree::number(Node &node) {
  node.begin = blocks.size();
  if (node.body)
    number(*node.body);
  else
    blocks.push_back(node.block);
  for (Node *child : node.children)
    number(*child);
  node.end = blocks.size();
}

} // namespace chip

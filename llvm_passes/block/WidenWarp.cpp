// Votes become the bits of a mask, and shuffles become permutes.
#include "block/Widen.h"

#include "image/DeviceAbi.h"

using namespace llvm;

namespace chip {
namespace {

using abi::warpSize;

ArrayRef<Value *> warpOf(const Parts &parts, unsigned lane) {
  constexpr unsigned warpParts = warpSize / partLanes;
  return ArrayRef(parts).slice(lane / warpSize * warpParts, warpParts);
}

} // namespace

void widenVote(WideValues &wide, CallInst &call) {
  auto &builder = wide.builder;
  Parts votes = wide.mask();
  Value *named = builder.getInt32(~0u);
  if (!call.arg_empty()) {
    named = call.getArgOperand(0);
    for (auto [vote, predicate] : zip(votes, wide.parts(call.getArgOperand(1))))
      vote = builder.CreateLogicalAnd(vote, builder.CreateIsNotNull(predicate));
  }
  SmallVector<Value *> warps;
  for (unsigned first = 0; first < wide.gang.width; first += warpSize)
    warps.push_back(builder.CreateTrunc(wide.bits(votes, first, warpSize), call.getType()));

  WideValue result;
  if (const Shape &shape = wide.shapes.of(&call); !shape.isVarying()) {
    for (unsigned first = 0; first < wide.gang.width; first += shape.group())
      result.bases.push_back(builder.CreateAnd(warps[first / warpSize], wide.lane(named, first)));
  } else {
    Parts masks = wide.parts(named);
    result.parts = wide.eachPart([&](unsigned part) {
      return builder.CreateAnd(builder.CreateVectorSplat(partLanes, warps[part * partLanes / warpSize]), masks[part]);
    });
  }
  wide.define(&call, result);
}

void widenReadLane(WideValues &wide, CallInst &call) {
  auto &builder = wide.builder;
  Parts values = wide.parts(call.getArgOperand(1));
  Value *source = call.getArgOperand(2);
  const Shape &shape = wide.shapes.of(&call), &sources = wide.shapes.of(source);
  WideValue result;
  if (!shape.isVarying()) {
    LaneArray array(wide, values);
    for (unsigned first = 0; first < wide.gang.width; first += shape.group()) {
      Value *lane = wide.lane(source, first);
      lane = builder.CreateAnd(isa<ConstantInt>(lane) ? lane : builder.CreateFreeze(lane), warpSize - 1);
      result.bases.push_back(array.get(builder.CreateAdd(lane, builder.getInt32(first & -warpSize))));
    }
  } else if (sources.isConstant()) {
    result.parts = wide.eachPart([&](unsigned part) {
      SmallVector<int, partLanes> choices;
      for (unsigned lane = part * partLanes; choices.size() < partLanes; lane++)
        choices.push_back(static_cast<int>(sources.at(lane) & (warpSize - 1)));
      return wide.pick(warpOf(values, part * partLanes), choices);
    });
  } else {
    Parts lanes = wide.parts(source);
    result.parts =
        wide.eachPart([&](unsigned part) { return wide.permute(warpOf(values, part * partLanes), lanes[part]); });
  }
  wide.define(&call, result);
}

} // namespace chip

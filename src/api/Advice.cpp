// Hints about managed memory, which drivers move on demand.
#include "api/HostPages.h"
#include "api/Submission.h"
#include "core/Hints.h"
#include "core/Runtime.h"

#include <algorithm>

namespace chip::api {
namespace {

void forPages(const void *pointer, size_t bytes, const std::function<void(PageAdvice &)> &use) {
  auto allocation = findAllocation(pointer);
  require(allocation && allocation->type == MemoryType::Managed && bytes && bytes <= allocation->bytesFrom(pointer),
          "the range is empty or not all in one managed allocation");
  hintsOf(*allocation)->forPages(pointer, bytes, use);
}

/// Where kernels reach ordinary host memory, hints about it are welcome, and there is nothing to keep.
bool isReachableHostMemory(const void *pointer, size_t bytes) {
  return currentDevice().traits().sharesHostMemory && pointer && bytes && !findAllocation(pointer) &&
         isMapped(pointer, bytes);
}

void advise(const void *pointer, size_t bytes, const std::function<void(PageAdvice &)> &change) {
  PageAdvice forgotten;
  isReachableHostMemory(pointer, bytes) ? change(forgotten) : forPages(pointer, bytes, change);
}

int location(int device) { return device == PageAdvice::host ? device : Runtime::get().device(device).index(); }

/// What holds for every page of the range.
PageAdvice commonAdvice(const void *pointer, size_t bytes) {
  std::optional<PageAdvice> common;
  forPages(pointer, bytes, [&](const PageAdvice &pages) {
    PageAdvice &all = common ? *common : common.emplace(pages);
    all.readMostly &= pages.readMostly;
    all.coarseGrain &= pages.coarseGrain;
    all.accessedBy &= pages.accessedBy;
    for (auto place : {&PageAdvice::preferredLocation, &PageAdvice::lastPrefetchLocation})
      if (all.*place != pages.*place)
        all.*place = PageAdvice::nowhere;
  });
  return common.value_or(PageAdvice());
}

} // namespace

void MemPrefetchAsync(const void *pointer, size_t bytes, int device, hipStream_t stream) {
  streamFor(stream);
  int target = location(device);
  advise(pointer, bytes, [&](PageAdvice &pages) { pages.lastPrefetchLocation = target; });
}

void MemAdvise(const void *pointer, size_t bytes, hipMemoryAdvise advice, int device) {
  advise(pointer, bytes, [&](PageAdvice &pages) {
    switch (advice) {
    case hipMemAdviseSetReadMostly:
    case hipMemAdviseUnsetReadMostly: pages.readMostly = advice == hipMemAdviseSetReadMostly; break;
    case hipMemAdviseSetCoarseGrain:
    case hipMemAdviseUnsetCoarseGrain: pages.coarseGrain = advice == hipMemAdviseSetCoarseGrain; break;
    case hipMemAdviseSetPreferredLocation: pages.preferredLocation = location(device); break;
    case hipMemAdviseUnsetPreferredLocation: pages.preferredLocation = PageAdvice::nowhere; break;
    case hipMemAdviseSetAccessedBy: pages.accessedBy |= 1u << (location(device) + 1); break;
    case hipMemAdviseUnsetAccessedBy: pages.accessedBy &= ~(1u << (location(device) + 1)); break;
    default: fail(Status::InvalidValue, "the advice is unknown");
    }
  });
}

void MemRangeGetAttribute(void *data, size_t dataBytes, hipMemRangeAttribute attribute, const void *pointer,
                          size_t bytes) {
  bool isList = attribute == hipMemRangeAttributeAccessedBy;
  require(data && dataBytes && (isList ? dataBytes % sizeof(int) == 0 : dataBytes == sizeof(int)),
          "the result's pointer is null or its size is wrong");
  std::span values(static_cast<int *>(data), dataBytes / sizeof(int));
  if (auto allocation = findAllocation(pointer);
      attribute == hipMemRangeAttributeCoherencyMode && allocation && allocation->type != MemoryType::Managed) {
    values[0] = allocation->type == MemoryType::Device || (allocation->flags & hipHostMallocNonCoherent);
    return;
  }
  PageAdvice advice = commonAdvice(pointer, bytes);
  switch (attribute) {
  case hipMemRangeAttributeReadMostly: values[0] = advice.readMostly; break;
  case hipMemRangeAttributePreferredLocation: values[0] = advice.preferredLocation; break;
  case hipMemRangeAttributeLastPrefetchLocation: values[0] = advice.lastPrefetchLocation; break;
  case hipMemRangeAttributeCoherencyMode: values[0] = advice.coarseGrain; break;
  case hipMemRangeAttributeAccessedBy:
    std::ranges::fill(values, PageAdvice::nowhere);
    // The host has the lowest bit, and is listed last.
    for (unsigned bit = 1, listed = 0; bit <= 32 && listed < values.size(); bit++)
      if (advice.accessedBy >> bit % 32 & 1)
        values[listed++] = static_cast<int>(bit % 32) - 1;
    break;
  default: fail(Status::InvalidValue, "the attribute is unknown");
  }
}

void MemRangeGetAttributes(void **data, size_t *dataBytes, hipMemRangeAttribute *attributes, size_t count,
                           const void *pointer, size_t bytes) {
  require(data && dataBytes && attributes && count, "a list is null or empty");
  for (size_t i = 0; i < count; i++)
    MemRangeGetAttribute(data[i], dataBytes[i], attributes[i], pointer, bytes);
}

void StreamAttachMemAsync(hipStream_t stream, void *pointer, size_t bytes, unsigned flags) {
  require(flags == hipMemAttachGlobal || flags == hipMemAttachHost || flags == hipMemAttachSingle,
          "the flags are unknown");
  require(streamFor(stream).kind() != StreamKind::Null || flags != hipMemAttachSingle,
          "memory cannot be attached to the null stream alone");
  auto allocation = findAllocation(pointer);
  require(allocation ? allocation->type == MemoryType::Managed && (!bytes || bytes == allocation->bytes)
                     : isReachableHostMemory(pointer, bytes),
          "the range is not a whole managed allocation");
}

} // namespace chip::api

#include "backend/Level0/Recording.h"

namespace chip::backend::level0 {

constexpr size_t maxCopies = 4;

ZeRecording::Copy &ZeRecording::addCopy() {
  List list = List::recorded(session);
  for (const Step &step : steps)
    step(list);
  ZE_CALL(zeCommandListClose, list.handle());
  copies.push_back({std::move(list)});
  return copies.back();
}

ZeRecording::Copy *ZeRecording::idleCopy() {
  for (Copy &copy : copies)
    if (!copy.lastRun || copy.lastRun->hasPassed())
      return &copy;
  return copies.size() < maxCopies ? &addCopy() : nullptr;
}

void ZeRecording::runOn(Submitter &submitter) {
  std::lock_guard lock(mutex);
  if (Copy *copy = idleCopy()) {
    copy->lastRun = submitter.run(copy->list);
    return;
  }
  for (const Step &step : steps)
    step(submitter);
}

} // namespace chip::backend::level0

#pragma once

#include "backend/Level0/Deferred.h"
#include "backend/Level0/Submitter.h"

namespace chip::backend::level0 {

/// A driver may rewrite a list when it is submitted, so a list must not be submitted while it still runs. A recording
/// therefore has several, and when all are busy the device is the bottleneck and the commands go one by one.
class ZeRecording : public Deferred<Recording> {
public:
  explicit ZeRecording(Session &session) : session(session) {}

  void close() override { addCopy(); }
  void runOn(Submitter &submitter);

private:
  struct Copy {
    List list;
    std::shared_ptr<Point> lastRun;
  };

  void take(Step step) override { steps.push_back(std::move(step)); }
  Copy &addCopy();
  Copy *idleCopy();

  Session &session;
  std::vector<Step> steps;
  std::mutex mutex;
  std::deque<Copy> copies;
};

} // namespace chip::backend::level0

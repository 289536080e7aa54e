// Stream capture.
#include "api/Boundary.h"
#include "api/Graphs.h"
#include "api/Submission.h"
#include "core/StreamSet.h"
#include "core/graph/Recorder.h"

namespace chip::api {

using graph::Recorder;

namespace {

graph::CaptureMode checked(hipStreamCaptureMode mode) {
  require(static_cast<unsigned>(mode) <= hipStreamCaptureModeRelaxed, "there is no such capture mode");
  return static_cast<graph::CaptureMode>(mode);
}

void begin(hipStream_t stream, hipStreamCaptureMode mode, Graph *graph, const std::vector<Node *> &dependencies) {
  Recorder::begin(streamFor(stream), checked(mode), graph, dependencies);
}

std::shared_ptr<Recorder> recorderOf(Stream &stream) {
  auto recorder = Recorder::of(stream);
  require(recorder != nullptr, "the stream is not capturing", Status::IllegalState);
  return recorder;
}

} // namespace

hipError_t checkCaptureMode(const Entry &entry) {
  try {
    graph::refuseUnsafeCall();
    return hipSuccess;
  } catch (...) {
    return reportFailure(entry);
  }
}

void StreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) { begin(stream, mode, nullptr, {}); }

/// Edge data only lets a node start early, so a full dependency honours it.
void StreamBeginCaptureToGraph(hipStream_t stream, hipGraph_t graph, const hipGraphNode_t *dependencies,
                               const hipGraphEdgeData *, size_t dependencyCount, hipStreamCaptureMode mode) {
  begin(stream, mode, &Graph::of(graph), nodesOf(dependencies, dependencyCount));
}

void StreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
  Stream &origin = streamFor(stream);
  auto recorder = recorderOf(origin);
  require(graph || !recorder->ownsItsGraph(), "the result is null");
  storeIfWanted(graph, nullptr);
  storeIfWanted(graph, handleOf(recorder->end(origin)));
}

/// Where CUDA ends the capture with this error, HIP leaves it for its own thread to end.
void EndOwnCapture(hipStream_t stream, hipGraph_t *graph) {
  require(!recorderOf(streamFor(stream))->belongsToAnotherThread(), "the capture began in another thread",
          Status::StreamCaptureWrongThread);
  StreamEndCapture(stream, graph);
}

void StreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id,
                             hipGraph_t *graph, const hipGraphNode_t **dependencies, size_t *dependencyCount) {
  pointee(status) = hipStreamCaptureStatusNone;
  Stream &member = streamFor(stream);
  require(member.kind() != Stream::Kind::Null || !member.device().streams().hasBlockingCapture(),
          "a blocking stream is capturing", Status::StreamCaptureImplicit);
  auto recorder = Recorder::of(member);
  if (!recorder)
    return;
  *status = recorder->invalidated() ? hipStreamCaptureStatusInvalidated : hipStreamCaptureStatusActive;
  auto frontier = recorder->frontier(member);
  storeIfWanted(id, recorder->id());
  storeIfWanted(graph, handleOf(recorder->graph()));
  storeIfWanted(dependencies, reinterpret_cast<const hipGraphNode_t *>(frontier.data()));
  storeIfWanted(dependencyCount, frontier.size());
}

void StreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status, unsigned long long *id) {
  StreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

void StreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
  StreamGetCaptureInfo(stream, status, nullptr);
}

void StreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *dependencies, size_t dependencyCount,
                                     unsigned flags) {
  Stream &member = streamFor(stream);
  require(flags <= hipStreamSetCaptureDependencies, "the flags are unknown");
  recorderOf(member)->changeFrontier(member, nodesOf(dependencies, dependencyCount), flags);
}

void ThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
  *mode = static_cast<hipStreamCaptureMode>(graph::exchangeThreadMode(checked(pointee(mode))));
}

} // namespace chip::api

#include "support/Worker.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <sched.h>
#include <thread>

namespace chip {

struct Worker::State {
  std::mutex mutex;
  std::condition_variable posted;
  std::deque<std::function<void()>> tasks;
  bool running = false;

  void serve() {
    std::unique_lock lock(mutex);
    while (posted.wait_for(lock, std::chrono::seconds(5), [&] { return !tasks.empty(); })) {
      auto task = std::move(tasks.front());
      tasks.pop_front();
      lock.unlock();
      task();
      task = nullptr;
      lock.lock();
    }
    running = false;
  }
};

namespace {

/// New threads inherit the mask. Faults stay deliverable, so that the program's handlers see them.
class SignalsBlocked {
public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL})
      sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &saved, nullptr); }

private:
  sigset_t saved;
};

size_t usableProcessors() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : std::thread::hardware_concurrency();
}

} // namespace

Worker::Worker() : state(std::make_shared<State>()) {}

void Worker::post(std::function<void()> task) {
  {
    std::lock_guard lock(state->mutex);
    if (!state->running) {
      SignalsBlocked blocked;
      std::thread([state = state] { state->serve(); }).detach();
      state->running = true;
    }
    state->tasks.push_back(std::move(task));
  }
  state->posted.notify_one();
}

void forRanges(size_t count, size_t bytesEach, const std::function<void(size_t, size_t)> &body) {
  // Eight threads fill a memory bus, and waking one costs as much as copying a few hundred kilobytes.
  constexpr size_t maxThreads = 8, bytesPerThread = 512 << 10;
  static const size_t processors = std::min(usableProcessors(), maxThreads);
  size_t threads = std::min({processors, count, count * bytesEach / bytesPerThread});
  if (threads < 2)
    return body(0, count);

  // Whoever is awake takes the next range, so the caller never waits for a helper that has not begun.
  struct Progress {
    std::atomic<size_t> next{0};
    std::atomic<uint32_t> done{0};
  };
  auto progress = std::make_shared<Progress>();
  auto work = [progress, &body, count, threads] {
    for (size_t range; (range = progress->next++) < threads;) {
      body(count * range / threads, count * (range + 1) / threads);
      progress->done++;
      progress->done.notify_one();
    }
  };
  static auto *helpers = new Worker[maxThreads - 1];
  try {
    for (size_t helper = 0; helper + 1 < threads; helper++)
      helpers[helper].post(work);
  } catch (const std::exception &) {
    work();
  }
  work();
  for (uint32_t done; (done = progress->done) < threads;)
    progress->done.wait(done);
}

} // namespace chip

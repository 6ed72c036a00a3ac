#include "tests/mpb/shm/threads.hpp"

#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "mpb/shm/deadlock_detector.hpp"

namespace tilecast::tests {
namespace {

namespace shm = mpb::shm;

/// Each thread keeps it alive, since a stuck one outlives the call that started it.
struct Job {
  explicit Job(const shm::JobConfig& config) : shared_state(shm::SharedState::create(config)) {}

  void end(int core, const std::string& message) {
    const std::scoped_lock lock(mutex);
    if (failure.empty()) failure = message;
    detector.exited(core);
    ++ended;
    changed.notify_one();
  }

  shm::SharedState shared_state;
  shm::DeadlockDetector detector{shared_state};
  std::mutex mutex;
  std::condition_variable changed;
  int ended = 0;
  std::string failure;
};

struct CoreThread {
  std::shared_ptr<Job> job;
  int core = 0;
};

CoreThread& this_core() {
  thread_local CoreThread thread;
  return thread;
}

[[noreturn]] void park(const std::string& message) {
  this_core().job->end(this_core().core, message);
  while (true) pause();
}

void run_core(const CoreThread& thread, const std::function<void(shm::Port&)>& body) {
  this_core() = thread;
  shm::Port port(thread.job->shared_state, thread.core, park);
  try {
    body(port);
  } catch (const std::exception& error) {
    port.fail(error.what());
  }
  thread.job->end(thread.core, "");
}

int allowed_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

void run_on_threads(int cores, const std::function<void(shm::Port&)>& body,
                    std::uint32_t mpb_bytes) {
  const auto job = std::make_shared<Job>(
      shm::JobConfig{.cores = cores, .mpb_bytes = mpb_bytes, .processors = allowed_processors()});
  std::vector<std::thread> threads;
  threads.reserve(static_cast<std::size_t>(cores));
  for (int core = 0; core < cores; ++core) {
    threads.emplace_back(run_core, CoreThread{job, core}, std::cref(body));
  }

  std::unique_lock lock(job->mutex);
  while (job->ended < cores && !job->detector.deadlocked()) {
    job->changed.wait_for(lock, std::chrono::milliseconds(10));
  }
  if (job->ended < cores && job->failure.empty()) {
    job->failure = "deadlock";
    for (int core = 0; core < cores; ++core) {
      job->failure += "\n  core " + std::to_string(core) + ' ' + job->detector.activity(core);
    }
  }
  for (std::thread& thread : threads) job->failure.empty() ? thread.join() : thread.detach();
  if (!job->failure.empty()) throw std::runtime_error(job->failure);
}

}  // namespace tilecast::tests

#ifdef __SANITIZE_THREAD__
// The detector reads a sleeper's flags with no order against later uses of their lines. If the
// sleeper has moved on, its futex word says so, and the read does not count.
extern "C" const char* __tsan_default_suppressions() {
  return "race:DeadlockDetector::still_blocked";
}
#endif

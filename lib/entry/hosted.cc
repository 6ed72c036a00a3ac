// The parts of a call's entry that need threads or a checker.
#include "lib/entry/entry.hpp"

#include <sched.h>

#include <mutex>
#include <utility>

#include "emulator/check/report.hpp"
#include "emulator/job/job.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "lib/start/statics/core_variables.hpp"

namespace tilecast::entry {

namespace {

/// The thread's `Exclusive`s, if several threads may call.
thread_local constinit int depth = 0;
constinit std::mutex mutex;
constinit bool yields = false;

}  // namespace

constinit Threads threads;

void Exclusive::lock() {
  // Cores on fibers share their thread, and with it `depth`. They refuse a second thread's calls.
  if (hosted::CoreVariables::in_use() != nullptr) return;
  if (depth++ == 0) mutex.lock();
}

void Exclusive::unlock() {
  // The call that lets several threads in has begun without the mutex.
  if (depth == 0) return;
  if (--depth > 0) return;
  const bool yielding = std::exchange(yields, false);
  mutex.unlock();
  if (yielding) sched_yield();
}

void Exclusive::yield_on_leaving() { yields = true; }

void Exclusive::make_way() {
  if (depth == 0) return;
  const int held = std::exchange(depth, 1);
  unlock();
  lock();
  depth = held;
}

void Entry::report_text(const char* kind, const base::Text& text) const {
  if (!backend_.settings().checked) backend_.fail(text.view());
  static_cast<void>(backend_.clock().now());  // An earlier finding comes first.
  const emulator::check::CallSite site{backend_.world().rank, call_.name, call_.where};
  hosted::end_job(std::string(kind) + ": " + std::string(text.view()) + "\n  " + site.who() +
                      " calls " + site.call(),
                  emulator::Failure::finding);
}

}  // namespace tilecast::entry

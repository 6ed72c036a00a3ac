// These definitions come before the C library's, to which they pass all that they do not answer.
#include "lib/entry/system_clocks.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

#include "base/host/next_definition.hpp"
#include "lib/entry/entry.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "lib/start/statics/core_variables.hpp"

namespace tilecast::entry {
namespace {

constexpr std::int64_t billion = 1'000'000'000;

/// The core's process, or 0 if it is not emulated.
constinit pid_t emulated_process = 0;
constinit lib::Backend* running = nullptr;
constinit mpb::Picoseconds latest = 0;
/// Emulated time begins at the last midnight, in UTC: the same on all cores, and with the right
/// date.
constinit std::time_t first_second = 0;

/// After lib/start/hosted has forked the cores.
[[gnu::constructor(102)]] void find_mode() {
  if (hosted::launch_mode().value_or(hosted::Mode::native) == hosted::Mode::native) return;
  constexpr std::time_t day = 86'400;
  first_second = std::time(nullptr) / day * day;
  emulated_process = getpid();
}

/// Other threads, and forked children, keep the host's time: their timeouts need it. So does a
/// simulation kernel that runs between the fibers of this thread.
bool is_emulated() {
  if (emulated_process == 0 || gettid() != emulated_process) return false;
  return tilecast::hosted::CoreVariables::in_use() == nullptr ||
         tilecast::emulator::running_core != nullptr;
}

std::int64_t emulated_nanoseconds() {
  const Exclusive exclusive;
  if (running != nullptr && !running->clock().in_call()) latest = running->clock().now();
  return latest / 1000;
}

}  // namespace

void run_system_clocks(lib::Backend& backend) { running = &backend; }

}  // namespace tilecast::entry

using namespace tilecast::entry;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
int clock_gettime(clockid_t id, timespec* result) noexcept {
  // The emulator itself reads the thread's clock, and a negative id names another process's.
  if (!is_emulated() || id == CLOCK_THREAD_CPUTIME_ID || id < 0 || id > CLOCK_TAI) {
    return tilecast::base::next_definition<clock_gettime>("clock_gettime")(id, result);
  }
  const std::int64_t passed = emulated_nanoseconds();
  *result = {.tv_sec = passed / billion, .tv_nsec = passed % billion};
  if (id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_TAI)
    result->tv_sec += first_second;
  return 0;
}

int gettimeofday(timeval* result, void* zone) noexcept {
  const int status = tilecast::base::next_definition<gettimeofday>("gettimeofday")(result, zone);
  if (!is_emulated()) return status;
  const std::int64_t passed = emulated_nanoseconds();
  *result = {.tv_sec = first_second + passed / billion, .tv_usec = passed % billion / 1000};
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

std::time_t time(std::time_t* result) noexcept {
  if (!is_emulated()) return tilecast::base::next_definition<time>("time")(result);
  const std::time_t now = first_second + emulated_nanoseconds() / billion;
  if (result != nullptr) *result = now;
  return now;
}

std::clock_t clock() noexcept {
  return is_emulated() ? emulated_nanoseconds() / (billion / CLOCKS_PER_SEC)
                       : tilecast::base::next_definition<clock>("clock")();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

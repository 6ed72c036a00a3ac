#include "emulator/port/meters.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <ctime>

namespace tilecast::emulator {
namespace {

/// What the library's way out of one call and into the next may take on the host, with caches that
/// another core has just used.
constexpr std::int64_t library_nanoseconds = 150;

std::uint64_t rounded(double cycles) {
  return static_cast<std::uint64_t>(std::min(cycles + 0.5, 1e19));
}

double cycles_for_bytes(const ComputeDescription& costs, std::uint64_t bytes) {
  return costs.bytes_per_cycle == 0 ? 0 : static_cast<double>(bytes) / costs.bytes_per_cycle;
}

/// By the C library's own function: MPI and OpenSHMEM have one that tells emulated time.
std::int64_t read_clock(clockid_t clock) {
  static const auto read = [] {
    void* const library = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
    void* const own = library == nullptr ? nullptr : dlsym(library, "clock_gettime");
    return own == nullptr ? &clock_gettime : reinterpret_cast<decltype(&clock_gettime)>(own);
  }();
  timespec time{};
  read(clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

}  // namespace

std::uint64_t cycles_for_work(const ComputeDescription& costs, std::uint64_t flops,
                              std::uint64_t bytes) {
  return rounded(
      std::max(static_cast<double>(flops) * costs.flop_cycles, cycles_for_bytes(costs, bytes)));
}

void InstructionMeter::start() {
  counters_ = &base::counters();
  instructions_ = instructions();
  bytes_ = counters_->bytes;
}

std::uint64_t InstructionMeter::cycles(const ComputeDescription& costs) const {
  if (counters_ != &base::counters()) return 0;
  // Signed, because tilecast's inline functions take back what their callees will count.
  const auto executed = static_cast<std::int64_t>(instructions() - instructions_);
  const auto charged = std::max<std::int64_t>(executed - costs.call_instructions, 0);
  return rounded(static_cast<double>(charged) * costs.instruction_cycles +
                 cycles_for_bytes(costs, counters_->bytes - bytes_));
}

// Reading the CPU time is a system call, which takes longer than many a stretch. So the stretch is
// timed by the wall clock, inside those calls, and the CPU time only limits that if the thread has
// slept or been preempted.
void HostTimeMeter::start() {
  thread_ = std::this_thread::get_id();
  cpu_time_ = read_clock(CLOCK_THREAD_CPUTIME_ID);
  wall_time_ = read_clock(CLOCK_MONOTONIC);
}

std::int64_t HostTimeMeter::nanoseconds() const {
  const std::int64_t passed = read_clock(CLOCK_MONOTONIC) - wall_time_ - library_nanoseconds;
  if (passed <= 0 || thread_ != std::this_thread::get_id()) return 0;
  // A new thread may have an old one's id.
  return std::clamp<std::int64_t>(read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_time_, 0, passed);
}

}  // namespace tilecast::emulator

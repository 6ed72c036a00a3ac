#include "emulator/port/watchpoints.hpp"

#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <ucontext.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <utility>

#include "base/host/process_wide.hpp"
#include "base/memory/memcheck.hpp"

namespace tilecast::emulator::check {
namespace {

constexpr std::uintptr_t page_bytes = 4096;
constexpr int most_steps = 4096;

#ifdef __x86_64__
constexpr bool can_step = true;
void set_single_step(void* context, bool on) {
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | trap_flag : flags & ~trap_flag;
}
#else
constexpr bool can_step = false;
void set_single_step(void* /*context*/, bool /*on*/) {}
#endif

/// What the handlers need.
struct State {
  Watchpoints::Ranges ranges;
  void* context = nullptr;
  Watchpoints::Touched touched = nullptr;
  int steps = 0;
  struct sigaction earlier_fault = {};
  struct sigaction earlier_trap = {};
};
TILECAST_PROCESS_WIDE constinit State state;

bool holds(std::span<const std::byte> range, const std::byte* byte) {
  return reinterpret_cast<std::uintptr_t>(byte) - reinterpret_cast<std::uintptr_t>(range.data()) <
         range.size();
}

std::span<std::byte> pages_of(std::span<std::byte> range) {
  if (range.empty()) return {};
  const std::size_t before = reinterpret_cast<std::uintptr_t>(range.data()) % page_bytes;
  return {range.data() - before,
          (before + range.size() + page_bytes - 1) / page_bytes * page_bytes};
}

void protect(int protection) {
  for (const std::span<std::byte> range : state.ranges) {
    if (!range.empty()) mprotect(pages_of(range).data(), pages_of(range).size(), protection);
  }
}

void stop() {
  protect(PROT_READ | PROT_WRITE);
  sigaction(SIGSEGV, &state.earlier_fault, nullptr);
  sigaction(SIGTRAP, &state.earlier_trap, nullptr);
  state.touched = nullptr;
}

void on_fault(int /*signal*/, siginfo_t* info, void* context) {
  const auto* const byte = static_cast<const std::byte*>(info->si_addr);
  const auto in_range = [byte](std::span<std::byte> range) { return holds(range, byte); };
  if (std::ranges::any_of(state.ranges, in_range)) {
    const Watchpoints::Touched touched = state.touched;
    stop();
    return touched(state.context, byte);
  }
  // The program's own fault comes again, and then goes where it would have gone.
  if (++state.steps > most_steps || std::ranges::none_of(state.ranges, in_range, pages_of)) {
    return stop();
  }
  protect(PROT_READ | PROT_WRITE);
  set_single_step(context, true);
}

void after_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  set_single_step(context, false);
  protect(PROT_NONE);
}

}  // namespace

void Watchpoints::arm(const Ranges& ranges, void* context, Touched touched) {
  if (!can_step || __libc_single_threaded == 0 || base::under_valgrind()) return;
  state = {.ranges = ranges, .context = context, .touched = touched};
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = on_fault;
  sigaction(SIGSEGV, &action, &state.earlier_fault);
  action.sa_sigaction = after_step;
  sigaction(SIGTRAP, &action, &state.earlier_trap);
  armed_ = true;
  protect(PROT_NONE);
}

void Watchpoints::disarm() {
  if (std::exchange(armed_, false) && state.touched != nullptr) stop();
}

}  // namespace tilecast::emulator::check

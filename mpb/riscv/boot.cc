// From reset to `main` and on to power-off, and the few functions that compiled code takes for
// granted.
#include "mpb/riscv/boot.hpp"

#include <cstdint>

// Each hart gets 2 MiB of stack, the floating-point unit, a trap handler and its timer.
asm(R"(
  .section .text.reset
  .globl reset
reset:
  csrr tp, mhartid
  addi t0, tp, 1
  slli t0, t0, 21
  la sp, stacks
  add sp, sp, t0
  li t0, 1 << 13
  csrs mstatus, t0
  la t0, trapped
  csrw mtvec, t0
  li t0, 1 << 7
  csrs mie, t0
  tail boot
)");

int program() asm("main");  // C++ forbids calling `main` by its name.

namespace tilecast::mpb::riscv {
namespace {

// The loader clears these.
constinit Memory memory{};
std::atomic<int> harts;
std::atomic<int> finished;

int this_hart() {
  int hart = 0;
  asm("mv %0, tp" : "=r"(hart));
  return hart;
}

}  // namespace

Port open_port() { return {memory, this_hart(), harts}; }

extern "C" [[gnu::aligned(4)]] void trapped() {
  std::uint64_t cause = 0;
  asm volatile("csrr %0, mcause" : "=r"(cause));
  open_port().fail(base::Text("trap with cause ", cause).view());
}

extern "C" void boot() {
  if (this_hart() == 0) {
    const int found = count_harts();
    if (found > max_harts) open_port().fail(base::Text("more than ", max_harts, " harts").view());
    harts = found;
  }
  while (harts == 0) sleep_for(this_hart(), 500);
  const int status = program();
  if (status != 0 || ++finished == harts) power_off(status);
  for (;;) sleep_for(this_hart(), 1'000'000);
}

}  // namespace tilecast::mpb::riscv

extern "C" {

void* memmove(void* to, const void* from, std::size_t bytes) {
  auto* target = static_cast<char*>(to);
  const auto* source = static_cast<const char*>(from);
  if (target < source) {
    for (std::size_t i = 0; i < bytes; ++i) target[i] = source[i];
  } else {
    while (bytes-- > 0) target[bytes] = source[bytes];
  }
  return to;
}

void* memcpy(void* to, const void* from, std::size_t bytes) { return memmove(to, from, bytes); }

void* memset(void* to, int value, std::size_t bytes) {
  while (bytes-- > 0) static_cast<char*>(to)[bytes] = static_cast<char>(value);
  return to;
}

int memcmp(const void* left, const void* right, std::size_t bytes) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  for (; bytes > 0 && *a == *b; --bytes) ++a, ++b;
  return bytes == 0 ? 0 : *a - *b;
}

std::size_t strlen(const char* text) {
  std::size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}
}

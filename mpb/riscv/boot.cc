// From reset to `main`, and on to power-off.
#include "mpb/riscv/boot.hpp"

#include <algorithm>
#include <cstdint>

#include "mpb/riscv/paging.hpp"

#define TILECAST_QUOTED(TEXT) #TEXT
#define TILECAST_VALUE(MACRO) TILECAST_QUOTED(MACRO)

// Each hart gets its stack, the floating-point unit, a trap handler and its timer. Physical memory
// protection lets it write nothing below that stack. A hart for which there is none sleeps.
asm(".equ max_harts, " TILECAST_VALUE(TILECAST_RISCV_HARTS) "\n"
    ".equ stack_bytes, " TILECAST_VALUE(TILECAST_RISCV_STACK_BYTES) R"(
  .pushsection .bss.stacks, "aw", @nobits
stacks:
  .zero max_harts * stack_bytes
  .popsection

  .pushsection .text.reset, "ax"
  .globl reset
reset:
  csrr tp, mhartid
  li t0, max_harts
  bgeu tp, t0, 2f
  li t1, stack_bytes
  mul t0, tp, t1
  la sp, stacks
  add sp, sp, t0
  la t0, reset
  srli t0, t0, 2
  csrw pmpaddr0, t0
  srli t0, sp, 2
  csrw pmpaddr1, t0
  li t0, -1
  csrw pmpaddr2, t0
  li t0, 0x1f8d00
  csrw pmpcfg0, t0
  add sp, sp, t1
  csrw mscratch, sp
  li t0, 1 << 13
  csrs mstatus, t0
  la t0, 1f
  csrw mtvec, t0
  li t0, 1 << 7
  csrs mie, t0
  tail boot
  .balign 4
1:
  mv a0, sp
  csrr sp, mscratch
  tail trapped
2:
  wfi
  j 2b
  .popsection
)");

int program() asm("main");  // C++ forbids calling `main` by its name.

// NOLINTBEGIN(modernize-avoid-c-arrays): image.ld places these.
extern "C" std::byte constants_begin[], constants_end[], variables_begin[], variables_end[];
// NOLINTEND(modernize-avoid-c-arrays)

namespace tilecast::mpb::riscv {
namespace {

/// The loader clears it. It begins a page, and it stays shared when the variables do not.
struct Shared {
  Memory memory;
  std::array<Tile, max_harts> tiles;
  std::atomic<int> harts;
  std::atomic<int> finished;
#if TILECAST_RISCV_OWN_VARIABLES
  std::array<PageTables, max_harts> page_tables;
#endif
};
[[gnu::section(".bss.shared")]] constinit Shared shared{};

// The costs are round figures in picoseconds: the planner needs only their proportions.
constinit Chip chip{
    .line_bytes = 64,
    .tiles = {},
    .capabilities = Port::capabilities,
    .costs = {.issue = 20'000, .mpb = {8000, 8000}, .cache = {1000, 1000}, .memory = {8000, 8000}}};

int this_hart() {
  int hart = 0;
  asm("mv %0, tp" : "=r"(hart));
  return hart;
}

const std::byte* stack_bottom() {
  const std::byte* top = nullptr;
  asm("csrr %0, mscratch" : "=r"(top));
  return top - stack_bytes;
}

std::size_t variable_page_bytes() {
  return (own_variables().size() + page_bytes - 1) / page_bytes * page_bytes;
}

[[noreturn]] void ask_for(const char* limit, std::size_t value) {
  open_port().fail(base::Text("this job needs a ", limit, " of at least ", value).view());
}

void describe_chip() {
  const int harts = count_harts();
  if (harts > max_harts) ask_for("TILECAST_RISCV_HARTS", static_cast<std::size_t>(harts));
  chip.cores = chip.processors = harts;
  chip.tiles = std::span(shared.tiles).first(static_cast<std::size_t>(harts));
  shared.harts = harts;
}

#if TILECAST_RISCV_OWN_VARIABLES
void copy_variables() {
  Port port = open_port();
  if (variable_page_bytes() > PageTables::megapage_bytes) port.fail("the variables exceed 2 MiB");
  if (variable_page_bytes() > TILECAST_RISCV_REMOTE_BYTES) {
    ask_for("TILECAST_RISCV_REMOTE_BYTES", variable_page_bytes());
  }
  std::byte* const copy = port.own_remote_memory() + own_variables_offset();
  std::ranges::copy(own_variables(), copy);
  map_variables(shared.page_tables[static_cast<std::size_t>(this_hart())], own_variables(), copy);
}
#else
void copy_variables() {}
#endif

}  // namespace

Port open_port() { return {shared.memory, chip, this_hart(), variable_page_bytes()}; }

std::span<std::byte> own_variables() {
  if (!has_own_variables) return {};
  return {variables_begin, variables_end};
}

std::size_t own_variables_offset() { return remote_bytes - variable_page_bytes(); }

std::span<const std::byte> constants() { return {constants_begin, constants_end}; }

std::size_t stack_used() {
  const std::byte* first = stack_bottom();
  while (*first == std::byte{0}) ++first;
  return stack_bytes - static_cast<std::size_t>(first - stack_bottom());
}

extern "C" [[noreturn]] void trapped(const std::byte* stack_pointer) {
  if (stack_pointer < stack_bottom()) {
    const auto excess = static_cast<std::size_t>(stack_bottom() - stack_pointer);
    ask_for("TILECAST_RISCV_STACK_BYTES", stack_bytes + excess);
  }
  std::uint64_t cause = 0;
  asm volatile("csrr %0, mcause" : "=r"(cause));
  open_port().fail(base::Text("trap with cause ", cause).view());
}

extern "C" [[noreturn]] void boot() {
  if (this_hart() == 0) describe_chip();
  while (shared.harts == 0) sleep_for(this_hart(), 500);
  copy_variables();
  const int status = program();
  if (status != 0 || ++shared.finished == shared.harts) power_off(status);
  for (;;) sleep_for(this_hart(), 1'000'000);
}

}  // namespace tilecast::mpb::riscv

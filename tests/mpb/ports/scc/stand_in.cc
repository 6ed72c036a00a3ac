// Lets a program built for the SCC run, unchanged, on an x86 PC. The linker sends its `open` and
// `mmap` here. The devices become files in $SCC_DEVICES, and the process is core $SCC_CORE.
//
// The program gets inaccessible pages. Each access faults, is given the bytes that the chip would
// deliver, runs as a single step, and has its writes collected. CL1INVMB traps as illegal.
// The address map is written out again here, so that a slip in the port's does not cancel out.
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "tests/mpb/ports/scc/chip_model.hpp"

extern "C" int real_open(const char* path, int flags, ...) asm("__real_open64");
extern "C" void* real_mmap(void*, size_t, int, int, int, off_t) asm("__real_mmap64");

namespace tilecast::stand_in {
namespace {

constexpr std::size_t page = 4096;
constexpr greg_t single_step = 0x100;

struct Window {
  std::byte* seen;  ///< By the program.
  std::byte* file;
  std::size_t bytes;
  std::uint32_t physical;
};

/// An MPB write under way. It may run over into a second line.
struct Write {
  const Line* seen;
  Line* home;
  std::size_t lines;
  std::uint64_t certain;  ///< The bytes that it writes even if they do not change.
  std::array<Line, 2> before;
};

int mpb_file = -1;
int uncached_file = -1;
int last_opened = -1;
bool last_is_mpb = false;
std::uint32_t tile_id = 0;
std::optional<MpbPath> path;
std::vector<Window> windows;
std::vector<std::byte*> opened_pages;
std::optional<Write> write_under_way;

/// The core's look-up table. An entry maps 16 MiB of addresses, and its value is the number of
/// those 16 MiB in the file. Linux sets up four entries from 0x80, one for each quadrant.
std::array<std::uint32_t, 256> lut{};
constexpr std::array<std::uint32_t, 4> linux_memory{0x1F, 0x3F, 0x5F, 0x7F};
std::uint32_t* entry_being_written = nullptr;
const std::uint32_t* new_entry = nullptr;

[[noreturn]] void refuse(const char* reason) {
  std::fprintf(stderr, "SCC stand-in: %s\n", reason);
  std::_Exit(70);
}

/// At least so many bytes, judging by the opcode: `mov` of a word, `fistp`, or anything else.
std::uint64_t bytes_written_by(const unsigned char* code) {
  if (*code == 0x89 || *code == 0xC7 || *code == 0xA5) return 0xF;
  return *code == 0xDF ? 0xFF : 0x1;
}

void access_mpb(const Window& window, std::size_t offset, bool writes, const unsigned char* code) {
  const std::size_t start = offset / 32 * 32;
  auto* seen = reinterpret_cast<Line*>(window.seen + start);
  auto* home = reinterpret_cast<Line*>(window.file + start);
  const std::size_t lines = (start + 32) % page == 0 ? 1 : 2;
  for (std::size_t i = 0; i < lines; ++i) {
    seen[i] = writes   ? path->as_written(home + i)
              : i == 0 ? path->read(home)
                       : path->peek(home + i);
  }
  if (!writes) return;
  const std::uint64_t certain = bytes_written_by(code) << offset % 32;
  write_under_way = {seen, home, lines, certain, {seen[0], seen[lines - 1]}};
}

void finish_write(const Write& write) {
  for (std::size_t i = 0; i < write.lines; ++i) {
    const Line& after = write.seen[i];
    LineMask written(write.certain >> (32 * i) & 0xFFFFFFFF);
    for (std::size_t at = 0; at < 32; ++at)
      written[at] = written[at] || after[at] != write.before[i][at];
    path->write(write.home + i, after, written);
  }
}

/// In the file, a lock is 1 if it is free.
void access_register(const Window& window, std::size_t offset, bool writes) {
  const std::uint32_t address = window.physical + static_cast<std::uint32_t>(offset);
  auto& seen = *reinterpret_cast<std::uint32_t*>(window.seen + offset);
  const std::uint32_t in_tile = address & 0xFFFFFF;
  const std::uint32_t in_lut = address - (tile_id % 2 == 0 ? 0xF8000800 : 0xF8001000);
  if (in_lut < 8 * lut.size() && in_lut % 8 == 0) {
    const std::uint32_t entry = in_lut / 8;
    seen = lut[entry];
    if (!writes) return;
    if (entry < 0x84 || entry > 0xBF) refuse("a write to a look-up table entry that is in use");
    entry_being_written = &lut[entry];
    new_entry = &seen;
  } else if (address == 0xF8000100 && !writes) {
    seen = tile_id;
  } else if (address < 0xF8000000 && (in_tile == 0x200 || in_tile == 0x400)) {
    auto* lock = reinterpret_cast<std::uint32_t*>(window.file + offset);
    seen = __atomic_exchange_n(lock, writes ? 1 : 0, __ATOMIC_SEQ_CST) & 1;
    if (!writes && seen == 0) sched_yield();
  } else {
    refuse("an access to an unknown register");
  }
}

void on_fault(int /*signal*/, siginfo_t* info, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  auto* address = static_cast<std::byte*>(info->si_addr);
  const auto window = std::ranges::find_if(windows, [address](const Window& each) {
    return address >= each.seen && address < each.seen + each.bytes;
  });
  if (window == windows.end()) {
    std::signal(SIGSEGV, SIG_DFL);
    return;
  }
  const auto offset = static_cast<std::size_t>(address - window->seen);
  const bool writes = (registers[REG_ERR] & 2) != 0;
  opened_pages.push_back(window->seen + offset / page * page);
  mprotect(opened_pages.back(), page, PROT_READ | PROT_WRITE);
  if (window->physical < 0xC0000000) {
    refuse(window->file != nullptr ? "an access to memory that Linux uses"
                                   : "an access to memory that the look-up table does not map");
  } else if (window->physical >= 0xE0000000) {
    access_register(*window, offset, writes);
  } else {
    if (write_under_way && writes) refuse("a write that crosses a page");
    access_mpb(*window, offset, writes, reinterpret_cast<unsigned char*>(registers[REG_EIP]));
  }
  // One instruction may go on to write to the page that it read.
  if (!writes) mprotect(opened_pages.back(), page, PROT_READ);
  registers[REG_EFL] |= single_step;
}

void on_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  if (write_under_way) finish_write(*write_under_way);
  write_under_way.reset();
  if (entry_being_written != nullptr) *entry_being_written = *new_entry;
  entry_being_written = nullptr;
  for (std::byte* opened : opened_pages) mprotect(opened, page, PROT_NONE);
  opened_pages.clear();
  static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL] &= ~single_step;
}

void on_illegal(int /*signal*/, siginfo_t* info, void* context) {
  if (std::memcmp(info->si_addr, "\x0f\x0a", 2) != 0) {
    std::signal(SIGILL, SIG_DFL);
    return;
  }
  path->invalidate();
  static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EIP] += 2;
  sched_yield();  // The core may be polling, and here it has no processor to itself.
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, nullptr);
}

void power_on() {
  const char* folder = std::getenv("SCC_DEVICES");
  const char* core = std::getenv("SCC_CORE");
  if (folder == nullptr || core == nullptr) refuse("set SCC_DEVICES and SCC_CORE");
  mpb_file = real_open((std::string(folder) + "/rckmpb").c_str(), O_RDWR);
  uncached_file = real_open((std::string(folder) + "/rckncm").c_str(), O_RDWR);
  if (mpb_file < 0 || uncached_file < 0) refuse("cannot open the files in SCC_DEVICES");
  const auto id = static_cast<std::uint32_t>(std::strtoul(core, nullptr, 10));
  tile_id = (id / 12) << 7 | (id / 2 % 6) << 3 | id % 2;
  std::ranges::copy(linux_memory, &lut[0x80]);
  path.emplace(mpb_file);
  opened_pages.reserve(8);
  handle(SIGSEGV, on_fault);
  handle(SIGTRAP, on_step);
  handle(SIGILL, on_illegal);
}

/// Shared memory is uncached, so the file will do. What the program must not touch traps.
void translate(std::byte* seen, std::uint32_t physical, std::size_t bytes) {
  constexpr std::uint32_t entry_bytes = 1 << 24;
  for (std::size_t done = 0, part = 0; done < bytes; done += part) {
    const std::uint32_t address = physical + static_cast<std::uint32_t>(done);
    part = std::min<std::size_t>(bytes - done, entry_bytes - address % entry_bytes);
    const std::uint32_t target = lut[address / entry_bytes];
    const bool used_by_linux = std::ranges::count(linux_memory, target) > 0;
    if (used_by_linux || target == 0 || target > linux_memory.back()) {
      mprotect(seen + done, part, PROT_NONE);
      windows.push_back({seen + done, used_by_linux ? seen + done : nullptr, part, address});
    } else {
      real_mmap(seen + done, part, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, uncached_file,
                target * entry_bytes + address % entry_bytes);
    }
  }
}

bool is_mpb(std::uint32_t address, std::size_t bytes) {
  return address >= 0xC0000000 && address < 0xD8000000 && (address & 0xFFFFFF) + bytes <= 0x4000;
}

}  // namespace

extern "C" int open_device(const char* name, int flags, mode_t mode) asm("__wrap_open64");
int open_device(const char* name, int flags, mode_t mode) {
  last_opened = -1;
  last_is_mpb = std::string_view(name) == "/dev/rckmpb";
  if (!last_is_mpb && std::string_view(name) != "/dev/rckncm") return real_open(name, flags, mode);
  if (!last_is_mpb && (flags & O_SYNC) != O_SYNC) refuse("/dev/rckncm needs O_SYNC");
  if (!path) power_on();
  return last_opened = dup(last_is_mpb ? mpb_file : uncached_file);
}

extern "C" void* map_device(void*, size_t, int, int, int, off_t) asm("__wrap_mmap64");
void* map_device(void* hint, size_t bytes, int protection, int flags, int file, off_t offset) {
  void* mapped = real_mmap(hint, bytes, protection, flags, file, offset);
  if (file < 0 || file != last_opened || mapped == MAP_FAILED) return mapped;
  const auto physical = static_cast<std::uint32_t>(offset);
  if ((flags & MAP_SHARED) == 0) refuse("a device must be mapped MAP_SHARED");
  if (last_is_mpb != is_mpb(physical, bytes)) refuse("this device has no such address");
  if (physical < 0xC0000000) {
    translate(static_cast<std::byte*>(mapped), physical, bytes);
    return mapped;
  }
  void* seen = real_mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  windows.push_back(
      {static_cast<std::byte*>(seen), static_cast<std::byte*>(mapped), bytes, physical});
  return seen;
}

}  // namespace tilecast::stand_in

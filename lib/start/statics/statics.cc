#include "lib/start/statics/statics.hpp"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/files/descriptor.hpp"
#include "base/host/sandbox.hpp"
#include "base/mapping/fork_copy.hpp"

namespace tilecast::hosted {
namespace {

const std::uintptr_t page_bytes = static_cast<std::uintptr_t>(getpagesize());

struct Layout {
  std::uintptr_t first = UINTPTR_MAX;
  std::uintptr_t variables = UINTPTR_MAX;
  std::uintptr_t zeros = 0;  ///< From here on, the variables have no initial values in the file.
  std::uintptr_t end = 0;
};

// The program comes first. Its writable segments follow each other, and begin with the part that
// the loader makes read-only after relocation.
int read_layout(dl_phdr_info* info, std::size_t /*size*/, void* result) {
  Layout& layout = *static_cast<Layout*>(result);
  std::uintptr_t protected_end = 0;
  for (const ElfW(Phdr) & segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    const std::uintptr_t first = info->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO) protected_end = first + segment.p_memsz;
    if (segment.p_type != PT_LOAD) continue;
    layout.first = std::min(layout.first, first);
    if ((segment.p_flags & PF_W) == 0) continue;
    if (first + segment.p_memsz > layout.end) layout.end = first + segment.p_memsz;
    if (segment.p_filesz > 0) layout.zeros = first + segment.p_filesz;
    layout.variables = std::min(layout.variables, first);
  }
  layout.variables = std::max(layout.variables, protected_end) / page_bytes * page_bytes;
  layout.end = (layout.end + page_bytes - 1) / page_bytes * page_bytes;
  return 1;
}

/// By page: false if it is known to hold only zeros, without a look that would cost a fault.
std::vector<bool> may_hold_data(const Layout& layout) {
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62U;
  std::vector<std::uint64_t> entries((layout.end - layout.variables) / page_bytes,
                                     present_or_swapped);
  const base::Descriptor page_map(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  [[maybe_unused]] const ssize_t read =
      pread(page_map.get(), entries.data(), entries.size() * sizeof entries[0],
            static_cast<off_t>(layout.variables / page_bytes * sizeof entries[0]));
  std::vector<bool> result;
  for (const std::uint64_t entry : entries) {
    const bool in_file = layout.variables + result.size() * page_bytes < layout.zeros;
    result.push_back(in_file || (entry & present_or_swapped) != 0);
  }
  return result;
}

/// By words and without a call, since a sanitizer forbids the gaps between the variables.
[[gnu::no_sanitize_address]] void copy_unless_zero(const std::byte* page, std::byte* copy) {
  const auto* const from = reinterpret_cast<const volatile std::uint64_t*>(page);
  auto* const to = reinterpret_cast<std::uint64_t*>(copy);
  for (std::size_t word = 0; word < page_bytes / sizeof *to; ++word) {
    if (const std::uint64_t value = from[word]; value != 0) to[word] = value;
  }
}

/// Empty in a forked child, whose variables are its own.
constinit std::optional<base::ForkCopy> fork_copy;

}  // namespace

Statics share_statics(base::SparseMemory& memory, std::size_t part) {
  Layout layout;
  dl_iterate_phdr(read_layout, &layout);
  auto* const first = reinterpret_cast<std::byte*>(layout.variables);
  const std::span variables(first, layout.end - layout.variables);
  const std::vector<bool> has_data = may_hold_data(layout);
  const std::span<std::byte> pages = memory.map_over(part, variables, [&](std::byte* copy) {
    for (std::size_t page = 0; page < has_data.size(); ++page) {
      if (has_data[page]) copy_unless_zero(first + page * page_bytes, copy + page * page_bytes);
    }
  });

  base::allow_in_sandbox(first, variables.size());
  fork_copy.emplace(memory, pages, first);
  pthread_atfork(
      [] {
        if (fork_copy) fork_copy->before_fork();
      },
      [] {
        if (fork_copy) fork_copy->after_fork_in_parent();
      },
      [] {
        if (fork_copy) fork_copy->after_fork_in_child();
        fork_copy.reset();
      });
  return {variables,
          static_cast<std::size_t>(pages.data() - memory.part(part)),
          {reinterpret_cast<const std::byte*>(layout.first), layout.variables - layout.first}};
}

}  // namespace tilecast::hosted

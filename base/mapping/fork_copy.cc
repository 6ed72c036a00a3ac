#include "base/mapping/fork_copy.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace tilecast::base {
namespace {

[[noreturn]] void give_up(std::string_view message) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(EXIT_FAILURE);
}

}  // namespace

void ForkCopy::before_fork() {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (frame - reinterpret_cast<std::uintptr_t>(mapped_) < pages_.size()) {
    give_up(
        "tilecast: fork is called on a stack in remote memory, which parent and child would both "
        "run on: get that stack from mmap\n");
  }
  copy_ = mmap(nullptr, pages_.size(), PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (copy_ != MAP_FAILED) memory_.copy_touched(pages_, static_cast<std::byte*>(copy_));
}

void ForkCopy::after_fork_in_parent() {
  if (copy_ != MAP_FAILED) munmap(copy_, pages_.size());
}

void ForkCopy::after_fork_in_child() {
  const std::size_t length = pages_.size();
  if (mremap(copy_, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, mapped_) == MAP_FAILED) {
    give_up("tilecast: a forked child has no room for its copy of remote memory (see ulimit -v)\n");
  }
}

}  // namespace tilecast::base

#include "lib/shmem/calls/process.hpp"

#include <algorithm>

namespace tilecast::shmem {

constinit Process process;

void Segment::extend(std::byte* start, std::size_t block_offset, std::size_t block_bytes) {
  const std::size_t end = std::max(offset + bytes, block_offset + block_bytes);
  offset = bytes == 0 ? block_offset : std::min(offset, block_offset);
  bytes = end - offset;
  first = start + offset;
}

void fail_not_started(Site site) {
  const Entry entry(site, attach().world(), mpb::CallKind::access);
  attach().fail(process.backend == nullptr ? "shmem_init has not been called"
                                           : "shmem_finalize has been called");
}

void report_not_symmetric(const Entry& entry, const void* first, std::size_t bytes) {
  const char* why =
      "lie in no global or static variable of the program, and not in the symmetric heap";
  if (is_constant(first, 1)) why = "are a constant, which only a get may name";
  if (twin_of(first, 1, 0)) why = "begin in symmetric memory, but run past its end";
  entry.report("not symmetric", "the ", bytes, " bytes that must be symmetric ", why);
}

std::size_t reach_of(std::size_t count, std::size_t block, std::ptrdiff_t stride,
                     std::size_t each) {
  if (count == 0 || block == 0) return 0;
  if (count == 1) return bytes_of(block, each);
  if (stride < 0 || static_cast<std::size_t>(stride) < block) {
    process.backend->fail("a stride must be at least ", block, ", not ", stride);
  }
  return bytes_of(count - 1, bytes_of(static_cast<std::size_t>(stride), each)) +
         bytes_of(block, each);
}

void note_source(std::span<const std::byte> source) {
  if (!process.checked || source.empty()) return;
  const mpb::Address twin = twin_of(source.data(), source.size(), process.backend->world().rank);
  if (twin) note({.kind = mpb::Event::Kind::reads, .lines = twin, .bytes = source.size()});
}

}  // namespace tilecast::shmem

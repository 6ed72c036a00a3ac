#include "base/mapping/shared_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdint>
#include <stdexcept>
#include <system_error>

#include "base/host/memory.hpp"

namespace tilecast::base {
namespace {

namespace ipc = boost::interprocess;

constexpr int madvise_collapse = 25;  // Since Linux 6.1, and not yet in every C library.

std::string spell(std::size_t bytes) {
  return std::to_string(bytes == 0 ? 0 : ((bytes - 1) >> 20U) + 1) + " MiB";
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

void refuse_memory(const char* verb, std::size_t bytes, const std::string& reason) {
  throw std::runtime_error(std::string("cannot ") + verb + ' ' + spell(bytes) +
                           " of shared memory: " + reason);
}

void require_spare_memory(std::size_t bytes) {
  if (const SpareMemory spare = spare_memory(); bytes > spare.bytes) {
    refuse_memory("reserve", bytes,
                  "only " + std::to_string(spare.bytes >> 20U) + " MiB is free " + spare.where);
  }
}

SharedFile SharedFile::create(std::size_t length, std::size_t wanted) {
  // Going beyond this limit would not fail: it would bring SIGXFSZ.
  rlimit file_size = {};
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && length > file_size.rlim_cur) {
    refuse_memory("reserve", wanted,
                  "raise the limit on file sizes (ulimit -f) to " + spell(length) +
                      ", which in bash is " + std::to_string(length / 1024));
  }
  SharedFile file(memfd_create("tilecast", MFD_CLOEXEC));
  if (!file || fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 ||
      ftruncate(file.get(), static_cast<off_t>(length)) != 0) {
    refuse_memory("create", wanted, last_error());
  }
  return file;
}

ipc::mapped_region SharedFile::map(std::size_t offset, std::size_t bytes, std::size_t alignment,
                                   std::size_t aligned_byte) const {
  void* const space =
      mmap(nullptr, bytes + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (space == MAP_FAILED) {
    const std::string cause = last_error();
    refuse_memory("map", bytes, cause + mapping_advice(bytes + alignment, Protection::none));
  }
  const std::size_t skipped = -(reinterpret_cast<std::uintptr_t>(space) + aligned_byte) % alignment;
  std::byte* const start = static_cast<std::byte*>(space) + skipped;
  munmap(space, skipped);
  munmap(start + bytes, alignment - skipped);
  try {
    return {*this, ipc::read_write, static_cast<ipc::offset_t>(offset), bytes, start, MAP_FIXED};
  } catch (const ipc::interprocess_exception& error) {
    munmap(start, bytes);
    refuse_memory("map", bytes, error.what());
  }
}

// Boost's `truncate` would only set the length.
bool SharedFile::reserve(std::size_t offset, std::size_t bytes) const {
  while (fallocate(get(), 0, static_cast<off_t>(offset), static_cast<off_t>(bytes)) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void SharedFile::use_huge_pages(std::size_t offset, std::size_t bytes, void* start) const {
  // The kernel makes a huge page of any range that has one page, if it can and may.
  for (std::size_t at = 0; at < bytes; at += huge_page) {
    if (!reserve(offset + at, 1)) return;
  }
  madvise(start, bytes, madvise_collapse);
}

}  // namespace tilecast::base

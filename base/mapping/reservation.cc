#include "base/mapping/reservation.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

#include "base/host/memory.hpp"

namespace tilecast::base {

Reservation::Reservation(std::size_t bytes, const char* purpose) {
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    const std::string cause = std::strerror(errno);
    throw std::runtime_error("cannot map " + std::to_string(bytes >> 20) +
                             " MiB of address space for " + purpose + ": " + cause +
                             mapping_advice(bytes, Protection::writable));
  }
  // It is touched sparsely: a huge page for each core would fill the host's memory.
  madvise(start, bytes, MADV_NOHUGEPAGE);
  bytes_ = {static_cast<std::byte*>(start), bytes};
}

void Reservation::use_huge_pages(std::size_t offset) const {
  madvise(bytes_.data() + offset, bytes_.size() - offset, MADV_HUGEPAGE);
}

Reservation::~Reservation() { munmap(bytes_.data(), bytes_.size()); }

}  // namespace tilecast::base

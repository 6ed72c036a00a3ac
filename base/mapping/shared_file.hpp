// A file without a name, which processes share by inheriting its descriptor.
#pragma once

#include <boost/interprocess/mapped_region.hpp>
#include <cstddef>
#include <string>

#include "base/files/descriptor.hpp"

namespace tilecast::base {

inline constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Throws a `std::runtime_error`: "cannot VERB 5 MiB of shared memory: REASON".
[[noreturn]] void refuse_memory(const char* verb, std::size_t bytes, const std::string& reason);

/// Throws unless so much memory is free. Taking it anyway would bring the out-of-memory killer.
void require_spare_memory(std::size_t bytes);

class SharedFile : public Descriptor {
 public:
  using Descriptor::Descriptor;

  /// One hole of `length` bytes. Messages speak of `wanted` bytes.
  static SharedFile create(std::size_t length, std::size_t wanted);

  /// At a multiple of the huge page, or the kernel could not use one. Byte `aligned_byte` of the
  /// mapping lies at a multiple of `alignment`.
  [[nodiscard]] boost::interprocess::mapped_region map(std::size_t offset, std::size_t bytes,
                                                       std::size_t alignment = huge_page,
                                                       std::size_t aligned_byte = 0) const;

  /// Allocates the pages, so that no access to them can end in SIGBUS. On failure `errno` says why.
  [[nodiscard]] bool reserve(std::size_t offset, std::size_t bytes) const;

  /// Backs whole huge pages of the file, which are mapped at `start`, with such pages if the kernel
  /// has any.
  void use_huge_pages(std::size_t offset, std::size_t bytes, void* start) const;

  /// For Boost.Interprocess.
  [[nodiscard]] boost::interprocess::mapping_handle_t get_mapping_handle() const {
    return {get(), false};
  }
};

}  // namespace tilecast::base

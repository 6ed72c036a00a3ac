#include "base/mapping/segment.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/interprocess/mapped_region.hpp>
#include <cerrno>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "base/files/descriptor.hpp"
#include "base/host/memory.hpp"

namespace tilecast::base {
namespace {

namespace ipc = boost::interprocess;

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr int madvise_collapse = 25;  // Since Linux 6.1, and not yet in every C library.

/// The file begins with the extension, as a hole, and its length tells the size of the segment.
constexpr std::size_t segment_offset = Segment::extension_capacity;
static_assert(segment_offset % huge_page == 0, "or the segment could have no huge pages");

std::string spell(std::size_t bytes) {
  return std::to_string((bytes + (std::size_t{1} << 20) - 1) >> 20) + " MiB";
}

[[noreturn]] void refuse(const char* verb, std::size_t bytes, const std::string& reason) {
  throw std::runtime_error(std::string("cannot ") + verb + ' ' + spell(bytes) +
                           " of shared memory: " + reason);
}

std::string last_error() { return std::generic_category().message(errno); }

/// An open file, as Boost.Interprocess maps one.
struct File : Descriptor {
  using Descriptor::Descriptor;

  [[nodiscard]] ipc::mapping_handle_t get_mapping_handle() const { return {get(), false}; }

  /// Boost's `truncate` would only set the length.
  [[nodiscard]] bool reserve(std::size_t offset, std::size_t bytes) const {
    while (fallocate(get(), 0, static_cast<off_t>(offset), static_cast<off_t>(bytes)) != 0) {
      if (errno != EINTR) return false;
    }
    return true;
  }
};

/// At a multiple of the huge page, or the kernel could not use one.
ipc::mapped_region map(const File& file, std::size_t offset, std::size_t bytes) {
  void* const space =
      mmap(nullptr, bytes + huge_page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (space == MAP_FAILED) {
    const std::string cause = last_error();
    refuse("map", bytes, cause + mapping_advice(bytes + huge_page, Protection::none));
  }
  void* start = space;
  std::size_t left = bytes + huge_page;
  std::align(huge_page, bytes, start, left);
  munmap(space, bytes + huge_page - left);
  munmap(static_cast<std::byte*>(start) + bytes, left - bytes);
  try {
    ipc::mapped_region region(file, ipc::read_write, static_cast<ipc::offset_t>(offset), bytes,
                              start, MAP_FIXED);
    madvise(start, bytes, MADV_HUGEPAGE);
    return region;
  } catch (const ipc::interprocess_exception& error) {
    munmap(start, bytes);
    refuse("map", bytes, error.what());
  }
}

/// Asking for too much would not fail: it would bring SIGXFSZ, or the out-of-memory killer.
void check_limits(std::size_t bytes) {
  if (const SpareMemory spare = spare_memory(); bytes > spare.bytes) {
    refuse("reserve", bytes,
           "only " + std::to_string(spare.bytes >> 20U) + " MiB is free " + spare.where);
  }
  const std::size_t length = segment_offset + bytes;
  rlimit file_size = {};
  if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && length > file_size.rlim_cur) {
    refuse("reserve", bytes,
           "raise the limit on file sizes (ulimit -f) to " + spell(length) + ", which in bash is " +
               std::to_string(length / 1024));
  }
}

}  // namespace

struct Segment::Impl {
  explicit Impl(int descriptor) : file(descriptor) {}

  File file;
  ipc::mapped_region region;
  std::mutex extension_mutex;
  ipc::mapped_region extension;
  std::size_t extension_reserved = 0;
};

Segment::Segment(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Segment::Segment(Segment&& other) noexcept = default;
Segment& Segment::operator=(Segment&& other) noexcept = default;
Segment::~Segment() = default;

Segment Segment::create(std::size_t bytes) {
  bytes = round_up(bytes, huge_page);
  check_limits(bytes);
  const int descriptor = memfd_create("tilecast", MFD_CLOEXEC);
  if (descriptor < 0) refuse("create", bytes, last_error());
  auto impl = std::make_unique<Impl>(descriptor);
  if (fchmod(descriptor, S_IRUSR | S_IWUSR) != 0 ||
      ftruncate(descriptor, static_cast<off_t>(segment_offset + bytes)) != 0) {
    refuse("create", bytes, last_error());
  }
  impl->region = map(impl->file, segment_offset, bytes);

  // The kernel makes a huge page of any range that has one page, if it can and may.
  for (std::size_t at = 0; at < bytes; at += huge_page) {
    if (!impl->file.reserve(segment_offset + at, 1)) refuse("reserve", bytes, last_error());
  }
  madvise(impl->region.get_address(), bytes, madvise_collapse);
  if (!impl->file.reserve(segment_offset, bytes)) refuse("reserve", bytes, last_error());
  return Segment(std::move(impl));
}

Segment Segment::adopt(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || std::cmp_less_equal(status.st_size, segment_offset)) {
    throw std::runtime_error("descriptor " + std::to_string(descriptor) +
                             " is no longer the job's shared memory");
  }
  auto impl = std::make_unique<Impl>(descriptor);
  impl->region =
      map(impl->file, segment_offset, static_cast<std::size_t>(status.st_size) - segment_offset);
  return Segment(std::move(impl));
}

int Segment::descriptor() const { return impl_->file.get(); }

std::byte* Segment::data() const { return static_cast<std::byte*>(impl_->region.get_address()); }

std::size_t Segment::size() const { return impl_->region.get_size(); }

std::byte* Segment::extension(std::size_t bytes) const {
  if (bytes > extension_capacity) return nullptr;
  const std::scoped_lock lock(impl_->extension_mutex);
  if (bytes > impl_->extension_reserved) {
    if (!impl_->file.reserve(impl_->extension_reserved, bytes - impl_->extension_reserved)) {
      return nullptr;
    }
    impl_->extension_reserved = bytes;
  }
  if (impl_->extension.get_address() == nullptr) {
    try {
      impl_->extension = map(impl_->file, 0, extension_capacity);
    } catch (const std::runtime_error&) {
      return nullptr;
    }
  }
  return static_cast<std::byte*>(impl_->extension.get_address());
}

}  // namespace tilecast::base

#include "base/mapping/segment.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "base/mapping/shared_file.hpp"

namespace tilecast::base {
namespace {

namespace ipc = boost::interprocess;

/// The file begins with the extension, as a hole, and its length tells the size of the segment.
constexpr std::size_t segment_offset = Segment::extension_capacity;

ipc::mapped_region map(const SharedFile& file, std::size_t offset, std::size_t bytes) {
  ipc::mapped_region region = file.map(offset, bytes);
  madvise(region.get_address(), bytes, MADV_HUGEPAGE);
  return region;
}

}  // namespace

struct Segment::Impl {
  explicit Impl(SharedFile its_file) : file(std::move(its_file)) {}

  SharedFile file;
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
  require_spare_memory(bytes);
  auto impl = std::make_unique<Impl>(SharedFile::create(segment_offset + bytes, bytes));
  impl->region = map(impl->file, segment_offset, bytes);
  impl->file.use_huge_pages(segment_offset, bytes, impl->region.get_address());
  if (!impl->file.reserve(segment_offset, bytes)) {
    refuse_memory("reserve", bytes, std::generic_category().message(errno));
  }
  return Segment(std::move(impl));
}

Segment Segment::adopt(int descriptor) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0 || std::cmp_less_equal(status.st_size, segment_offset)) {
    throw std::runtime_error("descriptor " + std::to_string(descriptor) +
                             " is no longer the job's shared memory");
  }
  auto impl = std::make_unique<Impl>(SharedFile(descriptor));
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

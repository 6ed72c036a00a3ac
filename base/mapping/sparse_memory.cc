#include "base/mapping/sparse_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/host/memory.hpp"
#include "base/mapping/segment.hpp"
#include "base/mapping/shared_file.hpp"
#include "base/memory/memcheck.hpp"

namespace tilecast::base {
namespace {

/// The start of the file. The parts follow at the next huge page.
struct Header {
  std::uint64_t parts;
  std::uint64_t part_bytes;
  std::uint64_t admitted;  ///< By all processes together.
};
constexpr std::size_t header_bytes = huge_page;

/// Programs may declare much that they never touch, so together the parts take this much address
/// space even on a smaller host. Valgrind can map little more.
constexpr std::uint64_t usual_mapping = std::uint64_t{48} << 30;
constexpr std::size_t most_alignment = std::size_t{256} << 20;

constexpr std::size_t shortest_in_huge_pages = std::size_t{256} << 10;

/// With thousands of processes, each still has room for what it uses sparsely.
constexpr std::uint64_t least_share = std::uint64_t{32} << 20;

/// Asking the kernel for the free memory takes long, so it is asked once in so many bytes.
constexpr std::uint64_t admission_period = std::uint64_t{16} << 20;

std::uint64_t limit_of(int resource) {
  rlimit limit = {};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

}  // namespace

struct SparseMemory::Impl {
  explicit Impl(SharedFile its_file) : file(std::move(its_file)) {}

  [[nodiscard]] std::atomic_ref<std::uint64_t> admitted() const {
    return std::atomic_ref(static_cast<Header*>(region.get_address())->admitted);
  }

  SharedFile file;
  std::mutex mutex;
  boost::interprocess::mapped_region region;
  std::vector<bool> is_huge;  ///< For each huge page: this process has asked for one.
};

std::shared_ptr<SparseMemory> SparseMemory::create(std::size_t processes, std::size_t parts_each,
                                                   std::uint64_t least_bytes) {
  const std::uint64_t parts = processes * parts_each;
  // Most of a limited address space is left to the program.
  const std::uint64_t allowed = std::min(limit_of(RLIMIT_AS) / 4, limit_of(RLIMIT_FSIZE));
  const std::uint64_t wanted =
      std::max({total_memory() / processes, std::min(total_memory(), usual_mapping / parts),
                least_share, least_bytes});
  const std::uint64_t share =
      std::min(wanted, (std::max(allowed, header_bytes) - header_bytes) / parts);
  const std::uint64_t unit =
      share < huge_page
          ? 4096
          : std::clamp<std::uint64_t>(std::bit_floor(share / 8), huge_page, most_alignment);
  const Header header{parts, share - share % unit, 0};

  SharedFile file = SharedFile::create(header_bytes + parts * header.part_bytes, header_bytes);
  checked(static_cast<int>(pwrite(file.get(), &header, sizeof header, 0)),
          "cannot create shared memory");
  return std::shared_ptr<SparseMemory>(new SparseMemory(std::make_unique<Impl>(std::move(file))));
}

std::shared_ptr<SparseMemory> SparseMemory::adopt(int descriptor) {
  return std::shared_ptr<SparseMemory>(
      new SparseMemory(std::make_unique<Impl>(SharedFile(descriptor))));
}

SparseMemory::SparseMemory(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {
  Header header{};
  struct stat status = {};
  if (pread(descriptor(), &header, sizeof header, 0) != sizeof header ||
      fstat(descriptor(), &status) != 0 ||
      std::cmp_not_equal(status.st_size, header_bytes + header.parts * header.part_bytes)) {
    throw std::runtime_error("descriptor " + std::to_string(descriptor()) +
                             " is no longer the job's shared memory");
  }
  parts_ = header.parts;
  part_bytes_ = header.part_bytes;
}

SparseMemory::~SparseMemory() = default;

int SparseMemory::descriptor() const { return impl_->file.get(); }

std::size_t SparseMemory::part_alignment() const {
  return std::size_t{1} << std::countr_zero(part_bytes_ | most_alignment);
}

std::byte* SparseMemory::map() {
  const std::scoped_lock lock(impl_->mutex);
  if (data_ == nullptr) {
    const std::size_t length = header_bytes + round_up(parts_ * part_bytes_, huge_page);
    impl_->region = impl_->file.map(0, length, std::max(part_alignment(), huge_page), header_bytes);
    // A core dump would touch every page.
    madvise(impl_->region.get_address(), length, MADV_DONTDUMP);
    impl_->is_huge.resize(length / huge_page);
    std::byte* const first = static_cast<std::byte*>(impl_->region.get_address()) + header_bytes;
    // So would valgrind's search for leaks, which reads all that it takes for initialised.
    mark_uninitialised(first, length - header_bytes);
    data_ = first;
  }
  return data_;
}

std::size_t SparseMemory::file_offset(const std::byte* pointer) {
  return header_bytes + static_cast<std::size_t>(pointer - part(0));
}

void SparseMemory::require_in_part(std::size_t offset, std::size_t bytes) const {
  const std::size_t usable = part_bytes_ - alias_.size();
  if (offset > usable || bytes > usable - offset) {
    refuse_memory("reserve", bytes,
                  "each core's share of the host's memory is " +
                      std::to_string(part_bytes_ >> 20U) + " MiB, within ulimit -v and -f");
  }
}

void SparseMemory::populate(std::size_t index, std::size_t offset, std::size_t bytes) {
  require_in_part(offset, bytes);
  static const bool must_reserve = refuses_to_overcommit();
  if (must_reserve && !impl_->file.reserve(file_offset(part(index) + offset), bytes)) {
    refuse_memory("reserve", bytes, std::generic_category().message(errno));
  }
}

void SparseMemory::commit(std::size_t index, std::size_t offset, std::size_t bytes) {
  require_in_part(offset, bytes);
  const std::span block(part(index) + offset, bytes);
  admit(bytes);
  clear(block);
  if (refuses_to_overcommit() && !impl_->file.reserve(file_offset(block.data()), bytes)) {
    const std::string cause = std::generic_category().message(errno);
    retract(bytes);
    refuse_memory("reserve", bytes, cause);
  }
  use_huge_pages(block);
  mark_initialised(block.data(), bytes);
}

void SparseMemory::decommit(std::size_t index, std::size_t offset, std::size_t bytes) {
  clear({part(index) + offset, bytes});
  retract(bytes);
}

void SparseMemory::admit(std::size_t bytes) {
  static_cast<void>(part(0));
  const std::uint64_t before = impl_->admitted().fetch_add(bytes);
  const std::uint64_t admitted = before + bytes;
  if (admitted / admission_period == before / admission_period) return;

  struct stat status = {};
  fstat(descriptor(), &status);
  const auto resident = static_cast<std::uint64_t>(status.st_blocks) * 512;
  try {
    if (admitted > resident) require_spare_memory(admitted - resident);
  } catch (const std::runtime_error&) {
    retract(bytes);
    throw;
  }
}

void SparseMemory::retract(std::size_t bytes) { impl_->admitted().fetch_sub(bytes); }

void SparseMemory::clear(std::span<std::byte> block) {
  if (block.empty()) return;
  const std::size_t offset = file_offset(block.data());
  checked(fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                    static_cast<off_t>(offset), static_cast<off_t>(block.size())),
          "cannot clear shared memory");
  const std::scoped_lock lock(impl_->mutex);
  for (std::size_t page = offset / huge_page; page * huge_page < offset + block.size(); ++page) {
    impl_->is_huge[page] = false;
  }
}

void SparseMemory::use_huge_pages(std::span<std::byte> block) {
  if (block.size() < shortest_in_huge_pages || block.size() > longest_in_huge_pages ||
      part_bytes_ % huge_page != 0) {
    return;
  }
  const std::size_t offset = file_offset(block.data());
  auto* const file_start = static_cast<std::byte*>(impl_->region.get_address());
  const std::scoped_lock lock(impl_->mutex);
  for (std::size_t page = offset / huge_page; page * huge_page < offset + block.size(); ++page) {
    if (impl_->is_huge[page]) continue;
    impl_->is_huge[page] = true;
    impl_->file.use_huge_pages(page * huge_page, huge_page, file_start + page * huge_page);
  }
}

std::span<std::byte> SparseMemory::reserve_alias(std::size_t index, std::span<std::byte> pages) {
  alias_ = {};
  // The lowest eighth is kept for blocks that may be in use already.
  require_in_part(part_bytes_ / 8, pages.size());
  populate(index, part_bytes_ - pages.size(), pages.size());
  alias_ = pages;
  mark_initialised(aliased(index), pages.size());
  return {aliased(index), pages.size()};
}

void SparseMemory::map_at(std::span<const std::byte> pages, std::byte* target) {
  if (mmap(target, pages.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor(),
           static_cast<off_t>(file_offset(pages.data()))) == MAP_FAILED) {
    refuse_memory("map", pages.size(), std::generic_category().message(errno));
  }
}

void SparseMemory::copy_touched(std::span<const std::byte> pages, std::byte* target) {
  const std::byte* const source = pages.data();
  const auto first = static_cast<off_t>(file_offset(source));
  const off_t end = first + static_cast<off_t>(pages.size());
  for (off_t data = lseek(descriptor(), first, SEEK_DATA); data >= 0 && data < end;) {
    const off_t hole = std::min(lseek(descriptor(), data, SEEK_HOLE), end);
    std::memcpy(target + (data - first), source + (data - first),
                static_cast<std::size_t>(hole - data));
    data = lseek(descriptor(), hole, SEEK_DATA);
  }
}

}  // namespace tilecast::base

#include "lib/start/heap/remote_heap.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/interprocess/mem_algo/rbtree_best_fit.hpp>
#include <boost/interprocess/sync/mutex_family.hpp>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/host/memory.hpp"
#include "base/memory/memcheck.hpp"

namespace tilecast::hosted::remote_heap {
namespace {

using BestFit = boost::interprocess::rbtree_best_fit<boost::interprocess::null_mutex_family>;

constexpr std::size_t line_bytes = 64;

/// It lies just below its block.
struct Header {
  void* allocation;
  std::size_t bytes;
};

const Header& header_of(const void* block) { return static_cast<const Header*>(block)[-1]; }

/// Shorter blocks keep their pages when they are freed, because new ones are slow to get.
bool is_long(std::size_t bytes) { return bytes > base::SparseMemory::longest_in_huge_pages; }

struct Heap {
  Heap(std::shared_ptr<base::SparseMemory> its_memory, std::size_t its_part)
      : memory(std::move(its_memory)),
        part(its_part),
        bytes(memory->part(part), memory->part_bytes()),
        best_fit(*new (bytes.data()) BestFit(bytes.size(), 0)) {}

  std::shared_ptr<base::SparseMemory> memory;
  std::size_t part;
  std::span<std::byte> bytes;
  BestFit& best_fit;
  std::mutex mutex;  ///< Guards `best_fit`.
  /// A forked child only frees blocks, since the file and its counts are its parent's.
  bool forked = false;
  void* copy_for_child = nullptr;
};

std::atomic<Heap*> opened;

/// Set while this thread does the heap's own work, which may call `malloc`.
thread_local constinit bool inside = false;

// Shared pages are not copied on write. So the parent copies them before a fork, while no thread of
// the child can run, and the child maps that copy in their place.

void before_fork() {
  Heap& heap = *opened;
  heap.mutex.lock();
  if (heap.forked) return;
  heap.copy_for_child = mmap(nullptr, heap.bytes.size(), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (heap.copy_for_child == MAP_FAILED) return;
  heap.memory->copy_touched(heap.part, static_cast<std::byte*>(heap.copy_for_child));
}

void after_fork_in_parent() {
  Heap& heap = *opened;
  if (!heap.forked && heap.copy_for_child != MAP_FAILED) {
    munmap(heap.copy_for_child, heap.bytes.size());
  }
  heap.mutex.unlock();
}

void after_fork_in_child() {
  Heap& heap = *opened;
  const std::size_t length = heap.bytes.size();
  if (!std::exchange(heap.forked, true) &&
      mremap(heap.copy_for_child, length, length, MREMAP_MAYMOVE | MREMAP_FIXED,
             heap.bytes.data()) == MAP_FAILED) {
    constexpr std::string_view message =
        "tilecast: a forked child has no room for its copy of the heap (see ulimit -v)\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(EXIT_FAILURE);
  }
  heap.mutex.unlock();
}

void* allocate_from(Heap& heap, std::size_t bytes, std::size_t alignment, bool zeroed) {
  heap.memory->admit(bytes);
  std::size_t room = bytes + alignment + sizeof(Header);
  void* allocation = nullptr;
  {
    const std::scoped_lock lock(heap.mutex);
    allocation = heap.best_fit.allocate(room);
  }
  if (allocation == nullptr) {
    heap.memory->retract(bytes);
    return nullptr;
  }

  void* block = static_cast<Header*>(allocation) + 1;
  std::align(alignment, bytes, block, room);
  new (static_cast<Header*>(block) - 1) Header{allocation, bytes};
  const std::span data(static_cast<std::byte*>(block), bytes);
  heap.memory->use_huge_pages(data);
  base::mark_initialised(block, bytes);  // Valgrind would not see another core write it.
  if (zeroed && is_long(bytes)) {
    heap.memory->clear(data);
  } else if (zeroed) {
    std::memset(block, 0, bytes);
  }
  return block;
}

}  // namespace

void open(std::shared_ptr<base::SparseMemory> memory, std::size_t part) {
  // Its pages are taken as they are touched, and there that could end in SIGBUS.
  if (base::refuses_to_overcommit()) throw std::runtime_error("vm.overcommit_memory is 2");
  if (memory->part_bytes() < BestFit::get_min_size(0)) {
    throw std::runtime_error("ulimit -v or -f leaves no room for it");
  }
  opened = new Heap(std::move(memory), part);
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

std::span<const std::byte> range() noexcept {
  const Heap* const heap = opened;
  return heap != nullptr ? heap->bytes : std::span<std::byte>();
}

bool holds(const void* block) noexcept {
  const std::span<const std::byte> all = range();
  const std::less<const void*> below;
  return !below(block, all.data()) && below(block, all.data() + all.size());
}

void* allocate(std::size_t bytes, std::size_t alignment, bool zeroed) noexcept {
  Heap* const heap = opened;
  if (heap == nullptr || heap->forked || std::max(bytes, alignment) > heap->bytes.size() ||
      std::exchange(inside, true)) {
    return nullptr;
  }
  void* block = nullptr;
  try {
    block = allocate_from(*heap, bytes, std::max(alignment, line_bytes), zeroed);
  } catch (const std::exception&) {
    block = nullptr;  // The host could not hold it, were it all touched. It may never be.
  }
  inside = false;
  return block;
}

void release(void* block) noexcept {
  Heap& heap = *opened;
  const Header header = header_of(block);
  if (!heap.forked) {
    if (is_long(header.bytes)) heap.memory->clear({static_cast<std::byte*>(block), header.bytes});
    heap.memory->retract(header.bytes);
  }
  const std::scoped_lock lock(heap.mutex);
  heap.best_fit.deallocate(header.allocation);
}

std::size_t usable_bytes(const void* block) noexcept { return header_of(block).bytes; }

}  // namespace tilecast::hosted::remote_heap

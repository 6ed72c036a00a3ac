#include "lib/start/heap/remote_heap.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <boost/interprocess/mem_algo/rbtree_best_fit.hpp>
#include <boost/interprocess/sync/mutex_family.hpp>
#include <cstdint>
#include <cstring>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "base/host/memory.hpp"
#include "base/mapping/fork_copy.hpp"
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
constexpr std::size_t most_kept_bytes = 2 * base::SparseMemory::longest_in_huge_pages;

struct Heap {
  Heap(std::shared_ptr<base::SparseMemory> its_memory, std::size_t part)
      : memory(std::move(its_memory)),
        bytes(memory->part(part), memory->part_bytes()),
        best_fit(*new (bytes.data()) BestFit(bytes.size(), 0)),
        fork_copy(*memory, bytes, bytes.data()) {}

  std::shared_ptr<base::SparseMemory> memory;
  std::span<std::byte> bytes;
  BestFit& best_fit;
  std::size_t kept_bytes = 0;  ///< Freed with their pages, and not allocated again.
  std::mutex mutex;            ///< Guards those two.
  /// A forked child only frees blocks, since the file and its counts are its parent's.
  bool forked = false;
  base::ForkCopy fork_copy;
};

std::atomic<Heap*> opened;

/// Set while this thread does the heap's own work, which may call `malloc`.
thread_local constinit bool inside = false;
/// Set while this thread holds the mutex for a fork. Older handlers of the fork run meanwhile, and
/// must leave the heap as it is.
thread_local constinit bool forking = false;

void before_fork() {
  Heap& heap = *opened;
  heap.mutex.lock();
  forking = true;
  if (heap.forked) return;
  heap.fork_copy.before_fork();
  // An older handler that runs in the child then faults, and cannot write to the parent's blocks.
  madvise(heap.bytes.data(), heap.bytes.size(), MADV_DONTFORK);
}

void after_fork_in_parent() {
  Heap& heap = *opened;
  if (!heap.forked) {
    heap.fork_copy.after_fork_in_parent();
    madvise(heap.bytes.data(), heap.bytes.size(), MADV_DOFORK);
  }
  forking = false;
  heap.mutex.unlock();
}

void after_fork_in_child() {
  Heap& heap = *opened;
  if (!std::exchange(heap.forked, true)) heap.fork_copy.after_fork_in_child();
  forking = false;
  heap.mutex.unlock();
}

void* allocate_from(Heap& heap, std::size_t bytes, std::size_t alignment, bool zeroed) {
  heap.memory->admit(bytes);
  std::size_t room = bytes + alignment + sizeof(Header);
  void* allocation = nullptr;
  {
    const std::scoped_lock lock(heap.mutex);
    allocation = heap.best_fit.allocate(room);
    heap.kept_bytes -= std::min(heap.kept_bytes, bytes);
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
  if (heap == nullptr || heap->forked || forking ||
      std::max(bytes, alignment) > heap->bytes.size() || std::exchange(inside, true)) {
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
  if (forking) return;
  Heap& heap = *opened;
  const Header header = header_of(block);
  const std::scoped_lock lock(heap.mutex);
  if (!heap.forked) {
    if (is_long(header.bytes) || heap.kept_bytes + header.bytes > most_kept_bytes) {
      heap.memory->clear({static_cast<std::byte*>(block), header.bytes});
    } else {
      heap.kept_bytes += header.bytes;
    }
    heap.memory->retract(header.bytes);
  }
  heap.best_fit.deallocate(header.allocation);
}

std::size_t usable_bytes(const void* block) noexcept { return header_of(block).bytes; }

}  // namespace tilecast::hosted::remote_heap

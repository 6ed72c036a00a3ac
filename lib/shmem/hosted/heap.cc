#include "lib/shmem/calls/heap.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <optional>

#include "base/mapping/sparse_memory.hpp"
#include "lib/shmem/calls/collectives.hpp"
#include "lib/shmem/calls/transfers.hpp"
#include "lib/start/launch/start.hpp"

namespace tilecast::shmem {
namespace {

struct HeapBlock {
  std::size_t offset;
  std::size_t bytes;
  mpb::Space space;
};

struct Heap {
  std::map<void*, HeapBlock, std::less<>> blocks;
  std::size_t limit = 0;
  std::size_t used = 0;
};

Heap& heap() {
  static auto* const result = new Heap;
  return *result;
}

/// A collective call of the heap. It begins with a quiet.
class HeapCall : public Entry {
 public:
  HeapCall(Site site, std::size_t bytes)
      : Entry(prepare(site), [&] {
          mpb::Call call = entry::call_at(site, world(site), mpb::CallKind::collective);
          call.bytes = bytes;
          return call;
        }) {
    // The runtime's calls below stop every thread, so all PEs must be about to make them.
    if (process.any_pe_has_threads) perform(world(site), barrier_on(world(site)));
  }

 private:
  static lib::Backend& prepare(Site site) {
    quiet(site, SHMEM_CTX_DEFAULT, CallPart::extra);
    return *process.backend;
  }
};

const HeapBlock& block_at(const Entry& call, void* first) {
  const auto found = heap().blocks.find(first);
  if (found == heap().blocks.end()) {
    call.report(
        "not symmetric",
        "the pointer is not the start of a block of the symmetric heap, or that has been freed");
  }
  return found->second;
}

std::optional<HeapBlock> place(Site site, const BlockRequest& request, std::size_t room) {
  lib::Backend& backend = *process.backend;
  if (request.in_mpb && request.bytes <= backend.teams().available(backend.world())) {
    if (const auto lines = backend.teams().allocate(backend.world(), request.bytes, std::nullopt)) {
      return HeapBlock{lines->offset, request.bytes, mpb::Space::mpb};
    }
  }
  base::Text refusal;
  if (request.bytes > room) {
    refusal = base::Text("only ", room, " are left: raise SHMEM_SYMMETRIC_SIZE");
  } else if (!std::has_single_bit(request.alignment) ||
             request.alignment > hosted::attach_remote_memory().part_alignment()) {
    refusal = base::Text("the alignment must be a power of two, up to ",
                         hosted::attach_remote_memory().part_alignment());
  } else if (const auto offset = backend.teams().share(backend.world(), request.bytes, refusal,
                                                       request.alignment)) {
    return HeapBlock{*offset, request.bytes, mpb::Space::remote};
  }
  explain(site, base::Text("no block of ", request.bytes, " bytes: ", refusal.view()).view());
  return std::nullopt;
}

/// `replaced` is the size of a block that this one will replace.
void* add_block(Site site, const BlockRequest& request, std::size_t replaced) {
  lib::TeamState& all = world(site);
  lib::require_agreement(all, "sizes", request.bytes);
  lib::require_agreement(all, "alignments or hints", request.in_mpb ? 0 : request.alignment);
  const std::optional<HeapBlock> block =
      place(site, request, heap().limit - std::min(heap().limit, heap().used - replaced));
  if (!block) return nullptr;
  std::byte* const start = process.backend->access().own(block->space);
  (block->space == mpb::Space::mpb ? process.mpb_blocks : process.heap)
      .extend(start, block->offset, block->bytes);
  heap().used += block->bytes;
  return heap().blocks.emplace(start + block->offset, *block).first->first;
}

}  // namespace

void* allocate(Site site, const BlockRequest& request) {
  if (request.bytes == 0) return nullptr;
  const HeapCall call(site, request.bytes);
  return add_block(site, request, 0);
}

void* reallocate(Site site, void* block, std::size_t bytes) {
  if (block == nullptr) return allocate(site, {bytes});
  void* moved = nullptr;
  if (bytes > 0) {
    const HeapCall call(site, bytes);
    const HeapBlock old = block_at(call, block);
    moved = add_block(site, {.bytes = bytes, .in_mpb = old.space == mpb::Space::mpb}, old.bytes);
    if (moved == nullptr) return nullptr;
    std::memcpy(moved, block, std::min(bytes, old.bytes));
  }
  release(site, block, bytes > 0 ? CallPart::extra : CallPart::main);
  return moved;
}

void release(Site site, void* block, CallPart part) {
  if (block == nullptr || (process.starts == 0 && process.backend != nullptr)) return;
  const HeapCall call(site, 0);
  call.mark_as(part);
  const HeapBlock old = block_at(call, block);
  // The checker has a better report.
  if (!process.checked) lib::require_agreement(world(site), "blocks, by their offsets", old.offset);
  process.backend->teams().release(world(site), old.offset, false, old.space);
  heap().used -= old.bytes;
  heap().blocks.erase(block);
}

void require_not_freed(const Entry& call, const void* first) {
  if (distance(process.statics.first, first) < process.statics.bytes) return;
  if (auto found = heap().blocks.upper_bound(first); found != heap().blocks.begin()) {
    const auto& [start, block] = *--found;
    if (distance(start, first) < block.bytes) return;
    if (distance(start, first) < block.bytes + -block.bytes % mpb::max_line_bytes) {
      call.report("out of bounds", "its address lies just past the end of a block of ", block.bytes,
                  " bytes");
    }
  }
  call.report("use after free",
              "its address lies in the symmetric heap, but in no block that is allocated");
}

void set_heap_limit(std::size_t bytes) { heap().limit = bytes; }

void release_all_blocks(Site site) {
  // By space first, since the two need not lie in the same order on all PEs.
  for (const mpb::Space space : {mpb::Space::mpb, mpb::Space::remote}) {
    for (const auto& [first, block] : std::map(heap().blocks)) {
      if (block.space == space) release(site, first, CallPart::extra);
    }
  }
}

}  // namespace tilecast::shmem

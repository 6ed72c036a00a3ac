// The symmetric heap on bare metal. It lies in remote memory, or in the MPB if the chip has none.
#include "lib/shmem/calls/heap.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "base/memory/inplace_vector.hpp"

namespace tilecast::shmem {
namespace {

struct HeapBlock {
  std::byte* first = nullptr;
  std::size_t bytes = 0;
  mpb::Space space = mpb::Space::mpb;
};

constinit base::InplaceVector<HeapBlock, configuration::most_blocks> blocks;

const HeapBlock& block_at(const void* first) {
  const HeapBlock* const found = std::ranges::find(blocks, first, &HeapBlock::first);
  if (found != blocks.end()) return *found;
  process.backend->fail("the pointer is not the start of a block of the symmetric heap");
}

std::optional<std::size_t> place(lib::TeamState& all, const BlockRequest& request,
                                 mpb::Space space) {
  lib::Teams& teams = process.backend->teams();
  base::Text refusal;
  if (space == mpb::Space::remote)
    return teams.share(all, request.bytes, refusal, request.alignment);
  const std::optional<rma::Extent> lines = teams.allocate(all, request.bytes, std::nullopt);
  return lines ? std::optional<std::size_t>(lines->offset) : std::nullopt;
}

}  // namespace

void* allocate(Site site, const BlockRequest& request) {
  lib::Backend& backend = *world(site).backend;
  if (request.bytes == 0 || !std::has_single_bit(request.alignment) ||
      request.alignment > backend.chip().line_bytes) {
    return nullptr;
  }
  const Entry entry(site, world(site), mpb::CallKind::collective);
  lib::require_agreement(world(site), "sizes", request.bytes);
  if (blocks.size() == configuration::most_blocks) {
    backend.fail("this call needs a TILECAST_MOST_BLOCKS of ", blocks.size() + 1);
  }
  const bool in_mpb = !backend.chip().capabilities.remote_memory ||
                      (request.in_mpb && request.bytes <= backend.teams().available(world(site)));
  const mpb::Space space = in_mpb ? mpb::Space::mpb : mpb::Space::remote;
  const std::optional<std::size_t> offset = place(world(site), request, space);
  if (!offset) return nullptr;

  std::byte* const start = backend.access().own(space);
  (in_mpb ? process.mpb_blocks : process.heap).extend(start, *offset, request.bytes);
  blocks.push_back({start + *offset, request.bytes, space});
  if (in_mpb) {
    // For `shmem_calloc`. Remote memory comes as zeros.
    std::memset(start + *offset, 0, request.bytes);
    lib::perform(world(site), {.problem = {.group = &world(site).group}});
  }
  return start + *offset;
}

void* reallocate(Site site, void* block, std::size_t bytes) {
  if (block == nullptr) return allocate(site, {bytes});
  const HeapBlock old = block_at(block);
  void* const moved = allocate(site, {.bytes = bytes, .in_mpb = old.space == mpb::Space::mpb});
  if (moved == nullptr && bytes > 0) return nullptr;
  if (moved != nullptr) std::memcpy(moved, block, std::min(bytes, old.bytes));
  release(site, block);
  return moved;
}

void release(Site site, void* block, CallPart /*part*/) {
  if (block == nullptr || (process.starts == 0 && process.backend != nullptr)) return;
  const Entry entry(site, world(site), mpb::CallKind::collective);
  const HeapBlock& old = block_at(block);
  const std::size_t offset = distance(process.backend->access().own(old.space), old.first);
  lib::require_agreement(world(site), "blocks, by their offsets", offset);
  process.backend->teams().release(world(site), offset, false, old.space);
  blocks.erase(&old);
}

void release_all_blocks(Site site) {
  while (!blocks.empty()) release(site, blocks.begin()->first);
}

}  // namespace tilecast::shmem

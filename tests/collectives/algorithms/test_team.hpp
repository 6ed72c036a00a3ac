// A team on a chip of any shape, with no cores running on it.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/memory/memo.hpp"
#include "collectives/schedule/schedule.hpp"

namespace tilecast::collectives {

struct TestTeam {
  /// The first `size` cores of a chip that is `columns` tiles wide.
  TestTeam(int size, int columns, mpb::Topology::Kind topology = mpb::Topology::Kind::mesh,
           int per_tile = 1) {
    for (int core = 0; core < size; ++core) {
      tiles.push_back({core / per_tile % columns, core / per_tile / columns});
    }
    chip.cores = size;
    chip.processors = size;
    chip.topology.kind = topology;
    chip.topology.columns = columns;
    chip.topology.rows = tiles.back().y + 1;
    chip.tiles = tiles;
    chip.capabilities.posted_writes = topology != mpb::Topology::Kind::mesh;
    chip.capabilities.dma_ports = topology >= mpb::Topology::Kind::torus ? 2 : 0;
    chip.capabilities.multicast = chip.capabilities.atomics = chip.capabilities.dma_ports > 0;
    chip.topology.follows_hints = chip.capabilities.dma_ports > 1;
    chip.costs.issue = 20'000;
    chip.costs.startup = 100'000;
    chip.costs.hop = 2'000;
    group = rma::make_group(chip, size);
    group.memo = &tables->memo;
  }
  TestTeam(const TestTeam&) = delete;
  TestTeam& operator=(const TestTeam&) = delete;

  [[nodiscard]] Problem problem(Op op, std::size_t elements = 1, int root = 0,
                                std::size_t element_bytes = 8) const {
    return {.op = op,
            .group = &group,
            .root = root,
            .bytes = op == Op::barrier ? 0 : elements * element_bytes,
            .element_bytes = element_bytes};
  }

  [[nodiscard]] BufferBudget ample_budget() const {
    return {.pushes = chip.capabilities.posted_writes,
            .cells = 256,
            .inline_bytes = 24,
            .slot_bytes = 1 << 16,
            .whole_bytes = 1 << 17,
            .scratch_bytes = 1 << 30,
            .posts_signals = chip.capabilities.posted_writes,
            .multicasts = chip.capabilities.multicast};
  }

  std::vector<mpb::Tile> tiles;
  mpb::Chip chip;
  std::unique_ptr<base::OwningMemo> tables = std::make_unique<base::OwningMemo>();
  Group group;
};

}  // namespace tilecast::collectives

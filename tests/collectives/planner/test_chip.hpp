// A team to plan for, on a built-in chip or on a made-up workstation.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/memory/memo.hpp"
#include "collectives/executor/budget.hpp"
#include "collectives/schedule/problem.hpp"
#include "emulator/chip/floorplan.hpp"
#include "rma/channel/layout.hpp"

namespace tilecast::collectives {

struct Workstation {
  int cores = 1;
  int processors = 1;
  int per_cache = 1024;
  int per_node = 1024;
};

struct TestChip {
  TestChip(const std::string& name, int cores, const std::vector<std::string>& settings = {})
      : floorplan(std::in_place, emulator::load_chip(name, settings), cores),
        chip(floorplan->chip()) {
    make_team();
  }

  explicit TestChip(const Workstation& host) {
    for (int core = 0; core < host.cores; ++core) {
      tiles.push_back({core / host.per_cache, core / host.per_node});
    }
    chip = {.cores = host.cores,
            .mpb_bytes = 1U << 20U,
            .line_bytes = 64,
            .topology = {.columns = tiles.back().x + 1, .rows = tiles.back().y + 1},
            .tiles = tiles,
            .processors = host.processors,
            .costs = {.issue = 5'000,
                      .hop = 40'000,
                      .mpb = {5'000, 5'000},
                      .cache = {700, 700},
                      .memory = {3'000, 4'000},
                      .cache_bytes = 1U << 19U,
                      .link_service = 2'000,
                      .mpb_service = 500,
                      .combine_floats = 1'000,
                      .context_switch = 2'000'000}};
    make_team();
  }

  TestChip(const TestChip&) = delete;
  TestChip& operator=(const TestChip&) = delete;
  ~TestChip() = default;

  /// Reductions are of doubles.
  [[nodiscard]] Problem problem(Op op, std::size_t bytes, int root = 0) const {
    return {.op = op,
            .group = &group,
            .root = is_rooted(op) ? root : 0,
            .bytes = op == Op::barrier ? 0 : bytes,
            .element_bytes = combines(op) ? sizeof(double) : 1,
            .arithmetic = mpb::Arithmetic::floating};
  }

  std::optional<emulator::Floorplan> floorplan;
  std::vector<mpb::Tile> tiles;
  mpb::Chip chip;
  std::unique_ptr<base::OwningMemo> tables = std::make_unique<base::OwningMemo>();
  Group group;
  BufferBudget budget;

 private:
  void make_team() {
    group = rma::make_group(chip, chip.cores);
    group.memo = &tables->memo;
    budget = budget_of(rma::lay_out({0, chip.mpb_bytes}, chip), chip, std::size_t{1} << 26U);
  }
};

}  // namespace tilecast::collectives

// The world as the only team, and its symmetric memory. The plans rely on the channel's lines, so
// the program's part of the MPB is fixed. Each block lies after the latest that still exists: that
// needs a few words and no allocator, and wastes nothing while blocks are released in reverse
// order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/memory/inplace_vector.hpp"
#include "lib/runtime/agreement.hpp"
#include "lib/runtime/backend.hpp"
#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class SmallTeams final : public Teams {
 public:
  SmallTeams(P& port, Backend& backend, rma::Extent program_lines)
      : port_(port), backend_(backend), lines_(program_lines) {}

  std::size_t available(TeamState& /*team*/) override {
    return lines_.end() - first_free(mpb::Space::mpb);
  }
  bool in_use(TeamState& /*team*/) override { return !blocks_.empty(); }

  std::optional<rma::Extent> allocate(TeamState& team, std::size_t bytes,
                                      std::optional<mpb::FlagValue> flag) override {
    std::optional<rma::Extent> lines;
    if (bytes == 0) {
      lines = {lines_.end(), 0};
    } else if (bytes <= available(team)) {
      lines = add(mpb::Space::mpb, first_free(mpb::Space::mpb), bytes);
      if (flag) port_.write_flag({{port_.core(), lines->offset}, *flag});
    }
    barrier(team);
    return lines;
  }

  std::optional<std::size_t> share([[maybe_unused]] TeamState& team,
                                   [[maybe_unused]] std::size_t bytes, base::Text& refusal,
                                   [[maybe_unused]] std::size_t alignment) override {
    if constexpr (P::capabilities.remote_memory) {
      const std::size_t offset = round_up(first_free(mpb::Space::remote), alignment);
      const std::size_t lines =
          round_up(std::clamp<std::size_t>(bytes, 1, INT32_MAX), mpb::max_line_bytes);
      refusal = port_.commit(offset, lines);
      // After this, every member's part holds zeros.
      if (extremes(team, refusal.empty() ? 0 : 1).most == 0) {
        return add(mpb::Space::remote, offset, lines).offset;
      }
    }
    if (refusal.empty()) refusal.append("not every core has so much");
    return std::nullopt;
  }

  /// There are no exceptions, so nothing is ever left for later.
  void release(TeamState& team, std::size_t offset, bool /*later*/, mpb::Space space) override {
    barrier(team);
    for (const Block& block : blocks_) {
      if (block.space != space || block.lines.offset != offset) continue;
      note(mpb::Event::Kind::released, block);
      if constexpr (P::capabilities.remote_memory) {
        if (space == mpb::Space::remote) port_.decommit(offset, block.lines.bytes);
      }
      return blocks_.erase(&block);
    }
  }

  std::optional<std::size_t> reserve_remote(TeamState* /*team*/, std::size_t /*bytes*/,
                                            base::Text& /*refusal*/) override {
    backend_.fail_small(other_teams);
  }
  void release_remote(std::size_t /*offset*/, std::size_t /*users*/) override {
    backend_.fail_small(other_teams);
  }
  TeamState& split(TeamState& /*parent*/, std::span<const int> /*cores*/,
                   MpbClaim /*claim*/) override {
    backend_.fail_small(other_teams);
  }
  TeamState& subteam(TeamState& /*parent*/, std::span<const int> /*cores*/) override {
    backend_.fail_small(other_teams);
  }
  TeamState& team_of(TeamState& /*parent*/, std::span<const int> /*cores*/,
                     std::uint64_t /*number*/) override {
    backend_.fail_small(other_teams);
  }
  void extend_pool(TeamState& /*team*/, std::size_t /*share*/) override {}
  void destroy(TeamState& /*team*/, bool /*later*/) override {}

 private:
  struct Block {
    rma::Extent lines;
    mpb::Space space = mpb::Space::mpb;
  };

  static constexpr const char* other_teams = "teams other than the world";

  static std::size_t round_up(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
  }

  static void barrier(TeamState& team) {
    perform(team, {.problem = {.op = collectives::Op::barrier, .group = &team.group}});
  }

  /// There are no messages, so remote memory is the program's from its start.
  [[nodiscard]] std::size_t first_free(mpb::Space space) const {
    std::size_t offset = space == mpb::Space::mpb ? lines_.offset : 0;
    for (const Block& block : blocks_) {
      if (block.space == space) offset = block.lines.end();
    }
    return offset;
  }

  rma::Extent add(mpb::Space space, std::size_t offset, std::size_t bytes) {
    if (blocks_.size() == configuration::most_blocks) {
      backend_.fail("this call needs a TILECAST_MOST_BLOCKS of ", blocks_.size() + 1);
    }
    const Block block{{static_cast<std::uint32_t>(offset),
                       static_cast<std::uint32_t>(round_up(bytes, port_.chip().line_bytes))},
                      space};
    blocks_.push_back(block);
    note(mpb::Event::Kind::allocated, block);
    return block.lines;
  }

  void note(mpb::Event::Kind kind, const Block& block) {
    port_.note({.kind = kind,
                .lines = {port_.core(), block.lines.offset, block.space},
                .bytes = block.lines.bytes});
  }

  P& port_;
  Backend& backend_;
  rma::Extent lines_;
  base::InplaceVector<Block, configuration::most_blocks> blocks_;
};

}  // namespace tilecast::lib

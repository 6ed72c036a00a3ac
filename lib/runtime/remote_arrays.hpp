// Symmetric arrays in remote memory. Teams allocate from one range on each core, so their members
// have different gaps, and must search together for one that they all have.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/memory/first_fit.hpp"
#include "base/memory/intrusive_list.hpp"
#include "lib/runtime/agreement.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::lib {

template <mpb::Port P>
class RemoteArrays {
 public:
  RemoteArrays(P& port, Backend& backend) : port_(port), backend_(backend) {}

  /// As `Teams::reserve_remote`.
  std::optional<std::size_t> allocate(TeamState* team, std::size_t wanted, std::size_t alignment,
                                      base::Text& refusal) {
    if constexpr (P::capabilities.remote_memory) {
      const std::size_t bytes = whole_lines(std::clamp<std::size_t>(wanted, 1, range_bytes / 2));
      const base::FirstFit::Fit fit = common_fit(team, bytes, alignment);
      refusal = port_.commit(fit.offset, bytes);
      if (refusal.empty()) note(mpb::Event::Kind::allocated, fit.offset, bytes);

      // After this, every member's part holds zeros.
      if (extremes_in(team, refusal.empty() ? 0 : 1).most == 0) {
        base::FirstFit::insert(fit, *new (reserve_private(backend_, sizeof(base::FirstFit::Block)))
                                        base::FirstFit::Block);
        return fit.offset;
      }
      if (refusal.empty()) {
        give_back(fit.offset, bytes);
        refusal = base::Text("the members together would take more than is free");
      }
    } else {
      refusal = base::Text("this chip has none");
    }
    return std::nullopt;
  }

  /// Collective. This core's puts must be complete.
  void release(TeamState& team, std::size_t offset) {
    perform(team, {.problem = {.op = collectives::Op::barrier, .group = &team.group},
                   .algorithm = planners_choice});
    remove(offset);
    --team.dependants;
  }

  /// As `Teams::release_remote`.
  void release_after(std::size_t offset, std::size_t users) {
    collect_retired();
    if (users == 0) return remove(offset);
    retired_.push_back(*new (reserve_private(backend_, sizeof(Retired)))
                           Retired{{}, offset, users});
    ++retired_count_;
  }

  void collect_all_retired() { collect_retired(retired_count_); }

  /// Gives back those of the oldest `count` retired blocks that have no users left. With two, they
  /// go faster than they come.
  void collect_retired(std::size_t count = 2) {
    for (std::size_t left = std::min(count, retired_count_); left > 0; --left) {
      Retired& block = *retired_.front();
      block.unlink();
      while (block.users > 0 &&
             port_.read_flag({port_.core(), block.offset + (block.users - 1) * mpb::flag_bytes,
                              mpb::Space::remote}) >= last_use) {
        --block.users;
      }
      if (block.users > 0) {
        retired_.push_back(block);
      } else {
        remove(block.offset);
        backend_.arena().release(&block);
        --retired_count_;
      }
    }
  }

 private:
  /// A block that other cores may still use.
  struct Retired : base::ListLink {
    std::size_t offset = 0;
    std::size_t users = 0;  ///< The flags that have yet to be seen at `last_use`.
  };

  /// Far more than any port can commit.
  static constexpr std::size_t range_bytes = SIZE_MAX / 2;

  static std::size_t whole_lines(std::size_t bytes) {
    return (bytes + mpb::max_line_bytes - 1) / mpb::max_line_bytes * mpb::max_line_bytes;
  }

  static Extremes extremes_in(TeamState* team, std::uint64_t value) {
    return team != nullptr ? extremes(*team, value) : Extremes{value, value};
  }

  void remove(std::size_t offset) { give_back(offset, backend_.arena().remove(blocks_, offset)); }

  /// Each member proposes its lowest gap from the highest proposal of the round before.
  base::FirstFit::Fit common_fit(TeamState* team, std::size_t bytes, std::size_t alignment) {
    for (std::size_t from = 0;;) {
      const base::FirstFit::Fit fit = *blocks_.lowest_fit(bytes, from, alignment);
      const Extremes proposed = extremes_in(team, fit.offset);
      if (proposed.least == proposed.most) return fit;
      from = static_cast<std::size_t>(proposed.most);
    }
  }

  void give_back(std::size_t offset, std::size_t bytes) {
    note(mpb::Event::Kind::released, offset, bytes);
    if constexpr (P::capabilities.remote_memory) port_.decommit(offset, bytes);
  }

  void note(mpb::Event::Kind kind, std::size_t offset, std::size_t bytes) {
    port_.note({.kind = kind, .lines = {port_.core(), offset, mpb::Space::remote}, .bytes = bytes});
  }

  P& port_;
  Backend& backend_;
  base::FirstFit blocks_{port_.chip().reserved_remote_bytes(), range_bytes};
  base::IntrusiveList<Retired> retired_;
  std::size_t retired_count_ = 0;
};

}  // namespace tilecast::lib

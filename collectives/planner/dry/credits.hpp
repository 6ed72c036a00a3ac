// Each core's credit line in a dry run, and what it knows of the others'. It follows
// rma/channel/credits.hpp, but counts ticks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collectives/planner/dry/hardware.hpp"
#include "collectives/planner/dry/ranks.hpp"
#include "collectives/planner/dry/steps.hpp"
#include "collectives/planner/dry/turns.hpp"

namespace tilecast::collectives {

enum class Attempt : std::uint8_t {
  done,
  failed,     ///< The core was not to wait, and goes on with other work.
  suspended,  ///< Its turn is over. It tries again in its next one.
};

class DryCredits {
 public:
  /// The arguments must outlive it.
  DryCredits(int ranks, FlagHardware& hardware, DryTurns& turns);

  /// Begins another call after one of so many ticks. What the cores have learnt stays.
  void next_call(Tick ticks);

  /// Takes effect at the next `publish`.
  void acknowledge(int rank, Tick credit) { cores_[rank].own = credit; }
  void publish(int rank);

  [[nodiscard]] bool is_known(int rank, int owner, Tick credit) {
    return peer_of(rank, owner).credit >= credit;
  }
  void infer(int rank, int owner, Tick credit);
  /// Reads `owner`'s line, to see whether it has reached `credit`.
  Attempt read(int rank, int owner, Tick credit, bool waits);

  /// True the first time in a call. It shares the entries of the credits, to save space.
  bool must_read_address(int rank, int owner);

 private:
  static constexpr int nobody = -1;

  struct Published {
    Tick credit = 0;
    mpb::Picoseconds lands = 0;
  };

  struct Core {
    Tick own = 0;
    /// Oldest first. A core's clock may be ahead of its reader's.
    std::array<Published, 6> latest;
    int first_waiter = nobody;  ///< A list of the cores that wait for its credit.
    int next_waiter = nobody;
    Tick awaited = 0;  ///< While it is in such a list.
  };

  struct Peer {
    std::int32_t credit = INT32_MIN;
    std::int16_t rank = nobody;
    bool has_address = false;
  };

  Peer& peer_of(int rank, int owner);

  FlagHardware& hardware_;
  DryTurns& turns_;
  ByRank<Core> cores_;
  RowsByRank<Peer, std::size_t{31} * most_dry_cores> peers_;  ///< Caches of a prime size.
};

}  // namespace tilecast::collectives

// The port for Intel's Single-chip Cloud Computer, under the Linux that each core runs.
//
// MPB lines are cached in L1 with no coherence, and writes pass through a buffer of one line, which
// empties only when the line is complete or another is written. Each MPB's last line is the port's:
// it announces the core at start-up, and takes the writes that empty that buffer.
#pragma once

#include <array>
#include <cstdint>

#include "mpb/port/fixed_remote_memory.hpp"
#include "mpb/port/polling_port.hpp"
#include "mpb/scc/hardware.hpp"
#include "mpb/scc/job.hpp"

namespace tilecast::mpb::scc {

class Port : public PollingPort<Port> {
 public:
  static constexpr Capabilities capabilities{.shared_memory = true, .remote_memory = true};

  /// Joins the job that the environment describes. Returns when all its cores have cleared their
  /// MPBs and freed their locks. The mappings last as long as the process.
  Port();
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;

  [[nodiscard]] int core() const { return rank_; }
  [[nodiscard]] const Chip& chip() const { return chip_; }
  std::byte* own_mpb() { return at({rank_, 0}); }
  std::byte* shared_memory(std::size_t bytes) {
    return bytes <= shared_memory_bytes ? shared_memory_ : nullptr;
  }

  std::byte* own_remote_memory() { return at({rank_, 0, Space::remote}); }
  base::Text commit(std::size_t offset, std::size_t bytes) {
    return commit_within({own_remote_memory(), remote_bytes_}, offset, bytes);
  }
  void decommit(std::size_t /*offset*/, std::size_t /*bytes*/) {}

  void move(const Move& move);
  void invalidate() { invalidate_mpb_lines(); }
  void drain();

  void write_flag(Signal signal);
  FlagValue read_flag(Address flag);
  void relax();

  /// Reading the test-and-set register takes the lock, and writing it releases the lock.
  bool try_lock(int core) { return (*mapping(core).lock & 1) != 0; }
  void unlock(int core) { *mapping(core).lock = 0; }

  Picoseconds now();
  [[noreturn]] void fail(std::string_view message);

 private:
  struct CoreMapping {
    std::byte* mpb = nullptr;
    volatile std::uint32_t* lock = nullptr;
  };

  static constexpr std::uint32_t own_line = mpb_bytes - line_bytes;

  CoreMapping& mapping(int core) { return cores_[static_cast<std::size_t>(core)]; }
  std::byte* at(Address address) {
    if (!address.in_remote_memory()) return mapping(address.core).mpb + address.offset;
    return remote_memory_ + static_cast<std::size_t>(address.core) * remote_bytes_ + address.offset;
  }
  void move_uncached(const Move& move);

  void map_cores(int own_id);
  void map_shared_memory(int own_id);
  void await_all_cores();

  Job job_;
  int rank_ = 0;
  Chip chip_;
  std::array<Tile, max_cores> tiles_{};
  std::array<CoreMapping, max_cores> cores_{};
  std::byte* shared_memory_ = nullptr;
  std::byte* remote_memory_ = nullptr;  ///< Off the chip, and uncached.
  std::size_t remote_bytes_ = 0;        ///< For each core.
  std::uint64_t first_cycle_ = 0;
  std::uint32_t polls_ = 0;
};

static_assert(mpb::Port<Port>);

}  // namespace tilecast::mpb::scc

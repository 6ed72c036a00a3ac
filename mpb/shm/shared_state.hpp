// What the cores of a native job share, laid out in one segment: a description of the job, which
// core sleeps on which flag, and each core's MPB followed by its lock.
//
// Remote memory is a second file, with two parts for each core: first those for symmetric arrays,
// and then those for the cores' heaps. An offset counts from the core's first part.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/mapping/futex.hpp"
#include "base/mapping/segment.hpp"
#include "base/mapping/sparse_memory.hpp"
#include "mpb/port/chip.hpp"
#include "mpb/port/port.hpp"
#include "mpb/report/call_log.hpp"
#include "mpb/report/poll_tracker.hpp"

namespace tilecast::mpb::shm {

inline constexpr std::uint32_t line_bytes = 64;
/// Processors fetch lines in pairs, so what different cores write lies this far apart.
inline constexpr std::size_t line_pair = 128;

inline constexpr Capabilities capabilities{.coherent = true,
                                           .shared_memory = true,
                                           .remote_memory = true,
                                           .atomics = true,
                                           .zero_copy = true};

inline constexpr int max_cores = 4096;
inline constexpr std::uint32_t min_mpb_bytes = 2048;
inline constexpr std::uint32_t max_mpb_bytes = std::uint32_t{1} << 30;

// Beyond those limits these throw `std::invalid_argument`, and name them.
void check_cores(int cores);
void check_mpb_bytes(std::uint64_t bytes);

struct JobConfig {
  int cores = 1;
  std::uint32_t mpb_bytes = 0;  ///< 0 for the default: 1 MiB, and less above 64 cores.
  int processors = 1;
  std::vector<Tile> tiles = {};               ///< By core. Empty if all share one cache.
  std::uint64_t cache_bytes = 512 * 1024ULL;  ///< The size of a processor's private cache.
  std::size_t profile_bytes = 0;              ///< 0 unless the job is profiled.
};

/// The stages by which a waiting core goes to sleep. Only the core moves to a later one. The core,
/// or a write that ends its wait, resets it to `awake`.
enum class SleepStage : std::uint8_t {
  awake,
  announced,  ///< It has published its watches, and still polls.
  sleeping,   ///< It is in the kernel, and needs a system call to wake.
  blocked,    ///< It has polled again after a timeout, so no earlier write can end its wait.
};

/// A core's futex word holds its `SleepStage` in these bits, and above them a count of its sleeps.
inline constexpr std::uint32_t stage_mask = 3;
constexpr SleepStage stage_of(std::uint32_t word) { return SleepStage(word & stage_mask); }

/// A `Watch` that others may read while its owner replaces it. A torn one is harmless: its owner is
/// awake, and will poll its flags again before it sleeps.
class SharedWatch {
 public:
  void store(const Watch& watch);
  [[nodiscard]] Watch load() const;

 private:
  std::atomic<std::uint64_t> packed_;
  std::atomic<FlagValue> value_;
};

/// The call in which a core sleeps or polls. It is valid while the futex word stays unchanged and
/// `blocked`, or while the `PollLog` says so.
struct SharedCall {
  std::atomic<CallKind> kind;
  std::atomic<int> peer;
  std::atomic<int> sends_to;
  std::array<std::atomic<char>, 160> text;  ///< Ends with a zero. Empty outside any call.
};

struct Counters {
  std::uint64_t bytes_moved;
  std::uint64_t remote_bytes;  ///< Those of them that came from, or went to, remote memory.
  std::uint64_t waits;         ///< Those that did not end at the first poll.
  std::uint64_t yields;
  std::uint64_t sleeps;
};

enum class Status : std::uint8_t { expected, joined, left };

struct CoreState {
  alignas(line_pair) base::FutexWord futex;
  std::atomic<Status> status;
  std::atomic<std::chrono::nanoseconds::rep> left_at;  ///< As `SharedState::elapsed`.
  std::atomic<std::uint32_t> watch_count;              ///< It may exceed what `watches` holds.
  std::array<SharedWatch, 32> watches;
  SharedCall call;
  alignas(line_pair) CallLog log;
  alignas(line_pair) PollLog polls;
  alignas(line_pair) Counters counters;  ///< For others to read once the core has gone.
};

/// One process's view of the segment. Threads may share it.
class SharedState {
 public:
  /// Throws `std::invalid_argument` for a job beyond the limits.
  static SharedState create(const JobConfig& config);
  /// Joins what another process created, and owns the descriptor from now on.
  static SharedState adopt(int descriptor, std::shared_ptr<base::SparseMemory> remote);

  [[nodiscard]] const base::Segment& segment() const { return segment_; }
  [[nodiscard]] base::SparseMemory& remote_memory() const { return *remote_; }
  [[nodiscard]] const Chip& chip() const { return chip_; }
  /// Since the job was created; the same clock on every core.
  [[nodiscard]] std::chrono::nanoseconds elapsed() const;

  /// Null unless the job is profiled.
  [[nodiscard]] std::byte* profile_memory() const { return profile_; }

  [[nodiscard]] CoreState& state(int core) const { return states_[static_cast<std::size_t>(core)]; }

  [[nodiscard]] std::byte* at(Address address) const {
    const auto core = static_cast<std::size_t>(address.core);
    if (address.in_remote_memory()) [[unlikely]] {
      return remote_->part(core) + address.offset;
    }
    return mpbs_ + core * stride_ + address.offset;
  }
  [[nodiscard]] std::atomic_ref<FlagValue> flag(Address address) const {
    return std::atomic_ref(*reinterpret_cast<FlagValue*>(at(word_of(address))));
  }
  /// A lock is a flag that holds 0, or its holder plus one.
  [[nodiscard]] Address lock(int core) const { return {core, chip_.mpb_bytes}; }

  /// How many cores are not awake. While there is none, every cache keeps a copy of this line.
  [[nodiscard]] std::atomic<std::uint32_t>& sleeper_count() const { return *sleeper_count_; }
  /// A bit for each core that may be sleeping on this flag. Several flags share one such set, as
  /// do all words of one core's remote memory.
  [[nodiscard]] std::span<std::atomic<std::uint64_t>> sleepers(Address flag) const;

 private:
  SharedState(base::Segment segment, std::shared_ptr<base::SparseMemory> remote);

  std::byte* mpbs_ = nullptr;
  std::size_t stride_ = 0;
  std::atomic<std::uint32_t>* sleeper_count_ = nullptr;
  std::atomic<std::uint64_t>* sleepers_ = nullptr;
  CoreState* states_ = nullptr;
  std::byte* profile_ = nullptr;
  std::chrono::steady_clock::time_point start_;
  Chip chip_;
  base::Segment segment_;
  std::shared_ptr<base::SparseMemory> remote_;
};

}  // namespace tilecast::mpb::shm

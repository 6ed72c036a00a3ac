#include "mpb/shm/shared_state.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/hash/scramble.hpp"

namespace tilecast::mpb::shm {
namespace {

/// Rises with each change to the layout. The sizes catch a change that forgot to say so.
constexpr std::uint64_t layout_version = 4;
constexpr std::uint64_t signature = layout_version << 32 | sizeof(CoreState) << 8 | sizeof(Tile);

constexpr unsigned sleeper_set_bits = 10;

struct SegmentHeader {
  std::uint64_t signature;
  int cores;
  std::uint32_t mpb_bytes;
  int processors;
  std::uint64_t cache_bytes;
  bool profiled;  ///< The profile follows all else.
  std::chrono::steady_clock::time_point start;
};

std::size_t words_per_set(int cores) { return (static_cast<std::size_t>(cores) + 63) / 64; }

/// Where each part of the segment begins.
struct SegmentOffsets {
  SegmentOffsets(int cores, std::uint32_t mpb_bytes)
      // The lock's lines also keep the same flag of different cores out of the same cache set.
      : stride(base::round_up(mpb_bytes, line_pair) + line_pair) {
    const auto count = static_cast<std::size_t>(cores);
    const auto append = [this](std::size_t bytes) {
      return std::exchange(end, end + base::round_up(bytes, line_pair));
    };
    append(sizeof(SegmentHeader));
    tiles = append(count * sizeof(Tile));
    sleeper_count = append(sizeof(std::uint32_t));
    sleepers = append((words_per_set(cores) << sleeper_set_bits) * sizeof(std::uint64_t));
    states = append(count * sizeof(CoreState));
    mpbs = append(count * stride);
  }

  std::size_t stride;
  std::size_t tiles = 0;
  std::size_t sleeper_count = 0;
  std::size_t sleepers = 0;
  std::size_t states = 0;
  std::size_t mpbs = 0;
  std::size_t end = 0;
};

/// 64 MiB for the whole job, between 64 KiB and 1 MiB for each core.
std::uint32_t default_mpb_bytes(int cores) {
  const std::uint32_t share = std::bit_floor((64U << 20) / static_cast<std::uint32_t>(cores));
  return std::clamp(share, 64U << 10, 1U << 20);
}

/// Round figures for a server processor of about 3 GHz whose cores share a last-level cache.
Costs workstation_costs(std::uint64_t cache_bytes) {
  return {.issue = 5'000,
          .hop = 40'000,
          .mpb = {.read = 5'000, .write = 5'000},
          .cache = {.read = 700, .write = 700},
          .memory = {.read = 3'000, .write = 4'000},
          .cache_bytes = cache_bytes,
          .link_service = 2'000,  // A line between two last-level caches.
          .mpb_service = 500,
          .combine_integers = 1'000,
          .combine_floats = 1'000,
          .context_switch = 2'000'000};
}

}  // namespace

void check_cores(int cores) {
  if (cores < 1 || cores > max_cores) {
    throw std::invalid_argument("a native job has from 1 to " + std::to_string(max_cores) +
                                " cores, not " + std::to_string(cores));
  }
}

void check_mpb_bytes(std::uint64_t bytes) {
  if (bytes < min_mpb_bytes || bytes > max_mpb_bytes || bytes % line_bytes != 0) {
    throw std::invalid_argument("a native MPB is a multiple of 64 bytes from 2K to 1G, not " +
                                std::to_string(bytes) + " bytes");
  }
}

void SharedWatch::store(const Watch& watch) {
  packed_.store(static_cast<std::uint64_t>(watch.until) << 61 |
                    static_cast<std::uint64_t>(watch.flag.space) << 60 |
                    static_cast<std::uint64_t>(watch.flag.core) << 48 | watch.flag.offset,
                std::memory_order_relaxed);
  value_.store(watch.value, std::memory_order_relaxed);
}

Watch SharedWatch::load() const {
  const std::uint64_t packed = packed_.load(std::memory_order_relaxed);
  return {.flag = {static_cast<int>(packed >> 48 & (max_cores - 1)), packed & 0xffff'ffff'ffff,
                   static_cast<Space>(packed >> 60 & 1)},
          .value = value_.load(std::memory_order_relaxed),
          .until = static_cast<Until>(packed >> 61)};
}

SharedState SharedState::create(const JobConfig& config) {
  check_cores(config.cores);
  if (config.mpb_bytes != 0) check_mpb_bytes(config.mpb_bytes);
  if (!config.tiles.empty() && std::ssize(config.tiles) != config.cores) {
    throw std::invalid_argument("a job needs one tile for each core");
  }
  const std::uint32_t mpb_bytes =
      config.mpb_bytes != 0 ? config.mpb_bytes : default_mpb_bytes(config.cores);
  const SegmentOffsets offsets(config.cores, mpb_bytes);
  base::Segment segment = base::Segment::create(offsets.end + config.profile_bytes);
  new (segment.data()) SegmentHeader{.signature = signature,
                                     .cores = config.cores,
                                     .mpb_bytes = mpb_bytes,
                                     .processors = config.processors,
                                     .cache_bytes = config.cache_bytes,
                                     .profiled = config.profile_bytes != 0,
                                     .start = std::chrono::steady_clock::now()};
  std::copy(config.tiles.begin(), config.tiles.end(),
            reinterpret_cast<Tile*>(segment.data() + offsets.tiles));
  return {std::move(segment),
          base::SparseMemory::create(static_cast<std::size_t>(config.cores), 2)};
}

SharedState SharedState::adopt(int descriptor, std::shared_ptr<base::SparseMemory> remote) {
  return {base::Segment::adopt(descriptor), std::move(remote)};
}

SharedState::SharedState(base::Segment segment, std::shared_ptr<base::SparseMemory> remote)
    : segment_(std::move(segment)), remote_(std::move(remote)) {
  std::byte* const base = segment_.data();
  const SegmentHeader& header = *reinterpret_cast<const SegmentHeader*>(base);
  if (header.signature != signature) {
    throw std::runtime_error(
        "the program was built against another version of tilecast than its launcher; rebuild it");
  }
  const SegmentOffsets offsets(header.cores, header.mpb_bytes);
  mpbs_ = base + offsets.mpbs;
  stride_ = offsets.stride;
  sleeper_count_ = reinterpret_cast<std::atomic<std::uint32_t>*>(base + offsets.sleeper_count);
  sleepers_ = reinterpret_cast<std::atomic<std::uint64_t>*>(base + offsets.sleepers);
  states_ = reinterpret_cast<CoreState*>(base + offsets.states);
  if (header.profiled) profile_ = base + offsets.end;
  start_ = header.start;

  chip_.cores = header.cores;
  chip_.mpb_bytes = header.mpb_bytes;
  chip_.line_bytes = line_bytes;
  chip_.tiles = {reinterpret_cast<const Tile*>(base + offsets.tiles),
                 static_cast<std::size_t>(header.cores)};
  for (const Tile tile : chip_.tiles) {
    chip_.topology.columns = std::max(chip_.topology.columns, tile.x + 1);
    chip_.topology.rows = std::max(chip_.topology.rows, tile.y + 1);
  }
  chip_.capabilities = capabilities;
  chip_.processors = header.processors;
  chip_.costs = workstation_costs(header.cache_bytes);
}

std::chrono::nanoseconds SharedState::elapsed() const {
  return std::chrono::steady_clock::now() - start_;
}

std::span<std::atomic<std::uint64_t>> SharedState::sleepers(Address flag) const {
  // Fibonacci hashing spreads both the lines of one MPB and one line of every MPB.
  if (flag.in_remote_memory()) flag = lock(flag.core) + line_bytes;
  const auto line = static_cast<std::uint64_t>(at(flag) - mpbs_) / line_bytes;
  const std::size_t set = line * base::golden_step >> (64 - sleeper_set_bits);
  const std::size_t words = words_per_set(chip_.cores);
  return {sleepers_ + set * words, words};
}

}  // namespace tilecast::mpb::shm

// What a core does in one repetition of a trial. All data is zeros, so cores may overwrite it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "mpb/port/port.hpp"
#include "mpb/timings/trial.hpp"

namespace tilecast::mpb::timings {

template <class T>
void sum_elements(std::byte* out, const std::byte* left, const std::byte* right, std::size_t count,
                  const void* /*context*/) {
  for (std::size_t at = 0; at < count * sizeof(T); at += sizeof(T)) {
    T first;
    T second;
    __builtin_memcpy(&first, left + at, sizeof(T));
    __builtin_memcpy(&second, right + at, sizeof(T));
    first += second;
    __builtin_memcpy(out + at, &first, sizeof(T));
  }
}

template <class T>
inline constexpr Combiner sum_of = {
    .kernel = sum_elements<T>,
    .element_bytes = sizeof(T),
    .arithmetic = std::is_integral_v<T> ? Arithmetic::integer : Arithmetic::floating};

template <Port P>
class Accesses {
 public:
  Accesses(P& port, std::span<std::byte> buffer)
      : port_(port), buffer_(buffer.data()), area_(area_bytes(port.chip().mpb_bytes)) {}

  /// For the leader of a trial in which it alone acts.
  void alone(const Trial& trial) {
    const std::size_t peers = trial.cores.size() - 1;
    if (trial.kind == Kind::put_multicast) return multicast(trial);
    if (trial.kind < Kind::put_burst) {
      for (std::size_t index = peers == 0 ? 0 : 1; index <= peers; ++index) {
        access(trial.kind, trial.bytes, trial.cores[index]);
      }
      return;
    }
    const bool puts = trial.kind == Kind::put_burst || trial.kind == Kind::put_issue;
    port_.invalidate();
    for (std::size_t index = 0; index < burst; ++index) {
      const int peer = trial.cores[peers == 0 ? 0 : 1 + index % peers];
      port_.start(puts ? between(port_.core(), peer, trial.bytes)
                       : between(peer, port_.core(), trial.bytes));
    }
    if (trial.kind < Kind::put_issue) port_.await_all_but(0);
  }

  /// Whether the member at `index` of a trial that starts together has anything to do.
  static bool acts(const Trial& trial, std::size_t index) {
    if (trial.kind == Kind::pairs) return index < trial.cores.size() / 2;
    return index > 0 || trial.kind < Kind::pairs;
  }

  /// For a member that acts. `stamp` is higher in each repetition, by `laps` at least.
  void together(const Trial& trial, std::size_t index, FlagValue stamp) {
    const std::size_t count = trial.cores.size();
    switch (trial.kind) {
      case Kind::ring:
        for (std::size_t lap = 0; lap < laps; ++lap) ring(trial, index, stamp + lap);
        return;
      case Kind::exchange:
        port_.invalidate();
        for (std::size_t step = 1; step < count; ++step) {
          port_.start(between(port_.core(), trial.cores[(index + step) % count], trial.bytes));
        }
        return port_.await_all_but(0);
      case Kind::pairs:
        return access(Kind::put, trial.bytes, trial.cores[index + count / 2]);
      case Kind::crowd_put:
        return access(Kind::put, trial.bytes, trial.cores[0]);
      case Kind::crowd_get:
        return access(Kind::get_private, trial.bytes, trial.cores[0]);
      default:
        return access(Kind::get_remote, trial.bytes, trial.cores[0]);
    }
  }

 private:
  [[nodiscard]] Address target(int core) const { return {core, source_area + area_}; }
  [[nodiscard]] Move between(int from, int to, std::size_t bytes) const {
    return {.from_address = {from, source_area}, .to_address = target(to), .bytes = bytes};
  }

  [[gnu::noinline]] void move(const Move& move) {
    port_.invalidate();
    port_.move(move);
  }
  void put(std::size_t offset, Address to, std::size_t bytes, Signal then = {}) {
    move({.from_private = buffer_ + offset, .to_address = to, .bytes = bytes, .then = then});
  }
  void get(Address from, std::size_t bytes, const Combiner* combiner = nullptr) {
    const Fold fold = {combiner, combiner == nullptr ? nullptr : buffer_};
    move({.from_address = from, .to_private = buffer_, .bytes = bytes, .fold = fold});
  }

  void access(Kind kind, std::size_t bytes, int peer) {
    const Address source = {peer, source_area};
    switch (kind) {
      case Kind::flag_write:
        return port_.write_flag({{peer, timed_flag}, 1});
      case Kind::flag_read:
        return static_cast<void>(port_.read_flag({peer, timed_flag}));
      case Kind::put:
        return move(between(port_.core(), peer, bytes));
      case Kind::get:
        return move(between(peer, port_.core(), bytes));
      case Kind::put_private:
        return put(0, target(peer), bytes);
      case Kind::get_private:
        return get(source, bytes);
      case Kind::put_remote:
        return put(0, {peer, 0, Space::remote}, bytes);
      case Kind::get_remote:
        return get({peer, 0, Space::remote}, bytes);
      case Kind::copy:
        return port_.move({.from_private = buffer_, .to_private = buffer_ + bytes, .bytes = bytes});
      case Kind::sweep:
        for (std::size_t done = 0; done < bytes; done += area_) {
          put(done, target(peer), std::min(area_, bytes - done));
        }
        return;
      case Kind::fold_int32:
        return get(source, bytes, &sum_of<std::uint32_t>);
      case Kind::fold_int64:
        return get(source, bytes, &sum_of<std::uint64_t>);
      case Kind::fold_float32:
        return get(source, bytes, &sum_of<float>);
      default:
        return get(source, bytes, &sum_of<double>);
    }
  }

  void ring(const Trial& trial, std::size_t index, FlagValue stamp) {
    const int next = trial.cores[(index + 1) % trial.cores.size()];
    const auto receive = [&] {
      const Watch watch = {{port_.core(), ring_flag}, stamp};
      port_.wait_any(std::span(&watch, 1));
      if (trial.bytes != 0) get(target(port_.core()), trial.bytes);
    };
    if (index != 0) receive();
    const Signal signal = {{next, ring_flag}, stamp};
    trial.bytes == 0 ? port_.write_flag(signal) : put(0, target(next), trial.bytes, signal);
    if (index == 0) receive();
  }

  void multicast([[maybe_unused]] const Trial& trial) {
    if constexpr (P::capabilities.multicast) {
      const std::span<const Tile> tiles = port_.chip().tiles;
      Tile first = tiles[static_cast<std::size_t>(port_.core())];
      Tile last = first;
      for (const int core : trial.cores) {
        const Tile tile = tiles[static_cast<std::size_t>(core)];
        first = {std::min(first.x, tile.x), std::min(first.y, tile.y)};
        last = {std::max(last.x, tile.x), std::max(last.y, tile.y)};
      }
      const Move put = between(port_.core(), trial.cores[1], trial.bytes);
      port_.multicast({.moves = std::span(&put, 1), .tiles = {first, last}});
      port_.await_all_but(0);
    }
  }

  P& port_;
  std::byte* buffer_;
  std::size_t area_;
};

}  // namespace tilecast::mpb::timings

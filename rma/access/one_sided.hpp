// A program's own puts, gets, flags and locks. Flag writes and unlocks are releases: they follow
// every transfer that the core has started.
#pragma once

#include <cstddef>
#include <cstdint>

#include "mpb/port/port.hpp"
#include "rma/access/access.hpp"

namespace tilecast::rma {

template <mpb::Port P>
class OneSided {
 public:
  explicit OneSided(P& port) : port_(port) {}

  /// Starts a put or a get, and returns its number.
  std::uint64_t start(const mpb::Move& transfer) {
    rma::start(port_, transfer);
    return ++started_;
  }

  /// Waits until the transfers up to `number` are complete. Those that collectives have started
  /// on the same port since then only make the wait longer.
  void complete(std::uint64_t number) {
    if (number <= complete_) return;
    port_.await_all_but(static_cast<std::size_t>(started_ - number));
    complete_ = number;
  }

  void complete_all() { complete(started_); }

  void write_flag(mpb::Signal signal) {
    complete_all();
    port_.write_flag(signal);
  }

  /// For a flag that shares its line: no other byte is written.
  void write_flag_byte(mpb::Address byte, std::byte value) {
    complete_all();
    if constexpr (P::capabilities.coherent) {
      port_.write_flag_byte(byte, value);
    } else {
      rma::move(port_, {.from_private = &value,
                        .to_address = byte,
                        .bytes = 1,
                        .registers = mpb::Registers::source});
    }
  }

  /// An atomic operation as a get and a put. The caller must hold the lock that guards the word.
  std::uint64_t read_modify_write(const mpb::Atomic& atomic) {
    std::uint64_t old = 0;  // Every port is little-endian.
    rma::move(port_, {.from_address = atomic.word,
                      .to_private = reinterpret_cast<std::byte*>(&old),
                      .bytes = atomic.bytes,
                      .registers = mpb::Registers::target});
    if (const std::uint64_t result = atomic.result(old); result != old) {
      rma::move(port_, {.from_private = reinterpret_cast<const std::byte*>(&result),
                        .to_address = atomic.word,
                        .bytes = atomic.bytes,
                        .registers = mpb::Registers::source});
    }
    return old;
  }

  void unlock(int core) {
    complete_all();
    port_.unlock(core);
  }

 private:
  P& port_;
  std::uint64_t started_ = 0;
  std::uint64_t complete_ = 0;
};

}  // namespace tilecast::rma

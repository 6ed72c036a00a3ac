// The fair reader-writer ticket lock of Mellor-Crummey and Scott (1991), in three words of remote
// memory, so that it needs nothing of its owner. The first word counts the writers that have come
// in its high half, and the readers in its low half. The others count those that have left.
#include "lib/mpi/windows/window.hpp"

namespace tilecast::mpi {
namespace {

using Noted = mpb::Event::Kind;

constexpr std::size_t writers_left = 8;
constexpr std::size_t readers_left = 16;
constexpr std::uint64_t one_writer = std::uint64_t{1} << 32U;
/// Counts are compared modulo this.
constexpr std::uint64_t modulus = std::uint64_t{1} << 31U;

std::uint64_t add(mpb::Address word, std::uint64_t operand) {
  note({.kind = Noted::relaxed_get, .lines = word});
  return process.backend->access().atomic({.word = word, .operand = operand});
}

void await_count(Call& call, mpb::Address word, std::uint64_t count) {
  lib::Access& access = process.backend->access();
  note({.kind = Noted::relaxed_poll, .lines = word});
  for (mpb::FlagValue seen = access.read_flag(word); (seen - count) % modulus != 0;) {
    if (entry::threads.multiple) {
      call.pause();
      note({.kind = Noted::relaxed_poll, .lines = word});
      seen = access.read_flag(word);
    } else {
      seen = access.wait({word, seen, mpb::Until::different});
    }
  }
  note({.kind = Noted::observed, .lines = word, .bytes = sizeof count});
}

}  // namespace

void acquire_lock(Call& call, mpb::Address lock, bool exclusive) {
  const std::uint64_t earlier = add(lock, exclusive ? one_writer : 1);
  // The readers must never carry into the writers.
  if (!exclusive && earlier % one_writer == modulus - 1) add(lock, 0 - modulus);
  await_count(call, lock + writers_left, earlier / one_writer);
  if (exclusive) await_count(call, lock + readers_left, earlier % one_writer);
}

void release_lock(mpb::Address lock, bool exclusive) {
  add(lock + (exclusive ? writers_left : readers_left), 1);
}

}  // namespace tilecast::mpi

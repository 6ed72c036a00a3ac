// Broadcasts 1 GiB three ways: by blocking calls, as a stream of spans, and element by element.
//
//   tilecast run -n 2 bazel-bin/bench/streams/streams
#include <sys/resource.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <tilecast/tilecast.hpp>
#include <vector>

#include "bench/results/averages.hpp"

namespace {

using tilecast::Team;
using tilecast::bench::median;
using Word = std::uint64_t;

constexpr std::size_t total_words = (std::size_t{1} << 30U) / sizeof(Word);
constexpr std::size_t piece_words = (std::size_t{1} << 20U) / sizeof(Word);

void require(bool correct) {
  if (!correct) throw std::runtime_error("wrong data arrived");
}

/// `move` takes a piece from the root to the others. Its two ends say which piece it is.
template <class Move>
void in_pieces(Team& world, Move move) {
  std::vector<Word> piece(piece_words);
  for (Word number = 1; number <= total_words / piece_words; ++number) {
    if (world.rank() == 0) piece.front() = piece.back() = number;
    move(piece);
    require(piece.front() == number && piece.back() == number);
  }
}

void blocking(Team& world) {
  in_pieces(world, [&](std::vector<Word>& piece) { world.broadcast(piece, 0); });
}

void spans(Team& world) {
  auto stream = world.open_broadcast<Word>(0, {.count = total_words});
  in_pieces(world, [&](std::vector<Word>& piece) {
    if (world.rank() == 0) return stream.push(piece);
    stream.pop(piece);
  });
}

void elements(Team& world) {
  auto stream = world.open_broadcast<Word>(0, {.count = total_words});
  if (world.rank() == 0) {
    for (Word word = 0; word < total_words; ++word) stream.push(word);
  } else {
    for (Word word = 0; word < total_words; ++word) require(stream.pop() == word);
  }
}

double seconds_of(Team& world, void (*variant)(Team&)) {
  world.barrier();
  const tilecast::Duration start = world.now();
  variant(world);
  world.barrier();
  return std::chrono::duration<double>(world.now() - start).count();
}

long peak_kib(Team& world) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return world.allreduce(usage.ru_maxrss, tilecast::max);
}

}  // namespace

int main() {
  return tilecast::run([](Team& world) {
    blocking(world);
    const long memory_before = peak_kib(world);
    std::vector<double> blocking_rates;
    std::vector<double> shares;
    std::vector<double> element_times;
    for (int round = 0; round < 7; ++round) {
      const double blocking_seconds = seconds_of(world, blocking);
      blocking_rates.push_back(1 / blocking_seconds);
      shares.push_back(blocking_seconds / seconds_of(world, spans));
      element_times.push_back(seconds_of(world, elements) / total_words);
    }
    const long growth = peak_kib(world) - memory_before;
    if (world.rank() != 0) return;
    std::printf("blocking broadcast of 1 MiB pieces: %.1f GiB/s\n", median(blocking_rates));
    std::printf("stream of 1 MiB spans: %.0f%% of that\n", 100 * median(shares));
    std::printf("stream of single elements: %.1f ns each\n", 1e9 * median(element_times));
    std::printf("streaming raised a core's peak memory by %ld KiB\n", growth);
  });
}

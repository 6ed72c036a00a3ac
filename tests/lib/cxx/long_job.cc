// Jobs that are too big for threads or fibers, for `tilecast run`:
//
//   long_job huge         lengths and totals beyond 2^31 bytes
//   long_job soak CALLS   a mixture of so many collectives
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

#include "tests/lib/cxx/jobs.hpp"
#include "tests/lib/cxx/mixture.hpp"

namespace tilecast::tests {
namespace {

constexpr std::size_t two_gib = std::size_t{1} << 31U;

/// A word in each page, and the last byte, tell where they belong.
void mark(std::span<std::uint8_t> data, std::uint64_t salt) {
  for (std::size_t at = 0; at + 8 < data.size(); at += 4096) {
    const std::uint64_t word = at + salt;
    std::memcpy(&data[at], &word, sizeof word);
  }
  data.back() = static_cast<std::uint8_t>(salt);
}

void expect_marks(std::span<const std::uint8_t> data, std::uint64_t salt) {
  for (std::size_t at = 0; at + 8 < data.size(); at += 4096) {
    const std::uint64_t word = at + salt;
    expect(std::memcmp(&data[at], &word, sizeof word) == 0);
  }
  expect(data.back() == salt);
}

void huge(Team& world) {
  constexpr std::size_t block = (two_gib / 2) + 5;
  const auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(2 * block);
  const std::span blocks(memory.get(), 2 * block);
  const std::span message = blocks.first(two_gib + 9);

  if (world.rank() == 0) mark(message, 1);
  world.broadcast(message, 0);
  expect_marks(message, 1);

  if (world.rank() == 1) {
    mark(message, 2);
    world.send(message, 0);
  } else {
    world.recv(message, 1);
    expect_marks(message, 2);
  }

  const std::span own = world.rank() == 0 ? blocks.first(block) : blocks.last(block);
  mark(own, 3 + static_cast<std::uint64_t>(world.rank()));
  world.gather(own, blocks, 0);
  if (world.rank() != 0) return;
  expect_marks(blocks.first(block), 3);
  expect_marks(blocks.last(block), 4);
}

}  // namespace
}  // namespace tilecast::tests

int main(int argc, char** argv) {
  return tilecast::run([&](tilecast::Team& world) {
    if (argc == 3 && std::string_view(argv[1]) == "soak") {
      tilecast::tests::run_mixture(world, {.calls = std::stoi(argv[2]), .longest = 1500});
    } else {
      tilecast::tests::expect(argc == 2 && std::string_view(argv[1]) == "huge" &&
                              world.size() == 2);
      tilecast::tests::huge(world);
    }
    world.barrier();
    if (world.rank() == 0) std::puts("every byte arrived");
  });
}

// Puts, gets, flags, a barrier, a pipelined broadcast and an allreduce, each checked. It is an
// ordinary program, which also runs on a workstation and on the emulator. Its status names the
// first check that fails.
#include <array>
#include <cstdint>

#include "tilecast/tilecast.hpp"

#if !__STDC_HOSTED__
#include "mpb/riscv/boot.hpp"
#endif

namespace {

using Pair = std::array<int, 2>;

Pair pair_of(int rank) { return {rank, 7 * rank + 1}; }

[[gnu::noinline]] bool pass_round(const tilecast::Team& world, const tilecast::Slice<int>& inbox,
                                  tilecast::Flag& full) {
  const int next = (world.rank() + 1) % world.size();
  const int previous = (world.rank() + world.size() - 1) % world.size();
  inbox.put(pair_of(world.rank()), next);
  full.signal(next);
  full.wait();

  Pair arrived{};
  Pair fetched{};
  inbox.get(arrived, world.rank());
  inbox.get(fetched, next);
  return arrived == pair_of(previous) && fetched == pair_of(world.rank());
}

// Apart, the checks do not have their variables on the stack at the same time.
[[gnu::noinline]] bool puts_and_gets(tilecast::Team& world) {
  const auto inbox = world.allocate<int>(2);
  auto full = world.flag();
  return pass_round(world, inbox, full);
}

/// The plan cuts these 192 bytes into three chunks, which follow each other down a tree.
[[gnu::noinline]] bool broadcasts(tilecast::Team& world) {
  std::array<std::uint8_t, 192> data{};
  for (int root = 0; root < world.size(); ++root) {
    int next = 31 * world.rank();
    for (std::uint8_t& byte : data) byte = static_cast<std::uint8_t>(next++);
    world.broadcast(data, root);
    next = 31 * root;
    for (const std::uint8_t byte : data) {
      if (byte != static_cast<std::uint8_t>(next++)) return false;
    }
  }
  return true;
}

[[gnu::noinline]] bool sums(tilecast::Team& world) {
  const int cores = world.size();
  std::array values = {1, world.rank()};
  world.allreduce(values, tilecast::sum);
  return values == std::array{cores, cores * (cores - 1) / 2};
}

[[gnu::noinline]] void report([[maybe_unused]] int cores) {
#if !__STDC_HOSTED__
  namespace riscv = tilecast::mpb::riscv;
  riscv::print(tilecast::base::Text(cores, " cores pass; core 0 has used ", riscv::stack_used(),
                                    " bytes of stack\n")
                   .view());
#endif
}

}  // namespace

int main() {
  return tilecast::run([](tilecast::Team& world) {
    if (!puts_and_gets(world)) return 11;
    if (!broadcasts(world)) return 12;
    if (!sums(world)) return 13;
    world.barrier();
    if (world.rank() == 0) report(world.size());
    return 0;
  });
}

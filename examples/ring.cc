// Each core puts a block into its neighbour's MPB, and raises a flag there.
#include <array>
#include <cstdio>
#include <tilecast/tilecast.hpp>

int main() {
  return tilecast::run([](tilecast::Team& world) {
    const int next = (world.rank() + 1) % world.size();
    auto inbox = world.allocate<int>(8);  // The same lines of every core's MPB.
    auto full = world.flag();

    std::array<int, 8> block{};
    block.fill(world.rank());
    inbox.put(block, next);
    full.signal(next);  // Ordered after the put.
    full.wait();
    inbox.get(block, world.rank());

    const bool right = (block[7] + 1) % world.size() == world.rank();
    const bool all_right = world.allreduce(right, tilecast::logical_and);
    if (world.rank() == 0) std::puts(all_right ? "every block arrived" : "a block was lost");
    return all_right ? 0 : 1;
  });
}

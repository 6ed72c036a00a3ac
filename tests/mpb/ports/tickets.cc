// A freestanding program for every port: each core takes 1,000 tickets from one counter, and no
// number may be taken twice or not at all.
#include <cstddef>
#include <cstdint>

#include "tilecast/tilecast.hpp"

int main() {
  return tilecast::run([](tilecast::Team& world) {
    constexpr std::size_t each = 1000;
    const auto cores = static_cast<std::size_t>(world.size());
    const auto counter = world.share<std::uint64_t>(1);
    // Ticket t is counted in element t / cores at rank t % cores.
    const auto taken = world.share<std::int32_t>(each);
    for (std::size_t turn = 0; turn < each; ++turn) {
      const auto ticket = static_cast<std::size_t>(counter.fetch_add(0, 1, 0));
      taken.fetch_add(ticket / cores, 1, static_cast<int>(ticket % cores));
    }
    world.barrier();
    for (const std::int32_t times : taken.local()) {
      if (times != 1) return 11;
    }
    return 0;
  });
}

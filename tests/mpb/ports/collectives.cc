// One freestanding program for the chips' ports. Its status says which step went wrong.
#include <array>
#include <cstdint>
#include <span>

#include "tilecast/tilecast.hpp"

namespace {

constexpr std::size_t longest = 1300;  // Of 8 bytes each, so more than an MPB holds.

std::int64_t element(int rank, std::size_t index) {
  return (std::int64_t{rank + 1} << 40) + static_cast<std::int64_t>(index);
}

bool broadcasts(tilecast::Team& world, std::span<std::int64_t> data, int root) {
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = element(world.rank(), i);
  world.broadcast(data, root);
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (data[i] != element(root, i)) return false;
  }
  return true;
}

bool sums(tilecast::Team& world, std::span<std::int64_t> data) {
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = element(world.rank(), i);
  world.allreduce(data, tilecast::sum);
  const std::int64_t n = world.size();
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (data[i] != (n * (n + 1) / 2 << 40) + n * static_cast<std::int64_t>(i)) return false;
  }
  return true;
}

bool passes_round(tilecast::Team& world) {
  const int next = (world.rank() + 1) % world.size();
  const int previous = (world.rank() + world.size() - 1) % world.size();
  const std::array<int, 3> own = {world.rank(), 1, 2};
  std::array<int, 3> sent{};
  world.sendrecv(own, next, sent, previous);

  auto inbox = world.allocate<int>(3);
  auto full = world.flag();
  inbox.put(own, next);
  full.signal(next);
  full.wait();
  std::array<int, 3> put{};
  inbox.get(put, world.rank());
  return sent == std::array{previous, 1, 2} && put == sent;
}

}  // namespace

int main() {
  return tilecast::run([](tilecast::Team& world) {
    std::array<std::int64_t, longest> data{};
    for (const std::size_t count : {std::size_t{1}, std::size_t{37}, longest}) {
      const int root = static_cast<int>(count) % world.size();
      if (!broadcasts(world, std::span(data).first(count), root)) return 11;
      if (!sums(world, std::span(data).first(count))) return 12;
    }
    if (world.allreduce(0.5 * world.rank(), tilecast::max) != 0.5 * (world.size() - 1)) return 13;
    return passes_round(world) ? 0 : 14;
  });
}

// A program for run_test.sh. Its first argument names what it does.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace {

int mixture(tilecast::Team& world) {
  // Another size in each process, so that the buffers lie elsewhere in each run.
  const std::vector<char> padding(static_cast<std::size_t>(getpid() % 1000 + 1));
  std::vector<double> values(3000);
  std::vector<double> received(values.size());
  const int size = world.size();
  for (int round = 0; round < 3; ++round) {
    world.compute(static_cast<std::uint64_t>(world.rank() * 37 % 500));
    values.assign(values.size(), world.rank() + round);
    world.sendrecv(values, (world.rank() + 1) % size, received, (world.rank() + size - 1) % size);
    world.allreduce(received, tilecast::sum);
    world.broadcast(received, round % size);
    if (received.back() != size * (size - 1) / 2.0 + round * size) return 1;
  }
  return 0;
}

void burn_cpu_time(std::clock_t ticks) {
  for (const std::clock_t start = std::clock(); std::clock() - start < ticks;) {
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view task = argc > 1 ? argv[1] : "";
  return tilecast::run([task](tilecast::Team& world) {
    if (task == "mixture") return mixture(world);
    if (world.rank() == 2) {
      if (task == "return") return 0;
      if (task == "exit") std::exit(0);
      if (task == "stall") pause();
      if (task == "burn") burn_cpu_time(CLOCKS_PER_SEC / 50);
    }
    world.barrier();
    return 0;
  });
}

#include <cstdio>
#include <tilecast/tilecast.hpp>
#include <vector>

int main() {
  return tilecast::run([](tilecast::Team& world) {
    std::vector<double> v(1000, world.rank() + 1);
    world.broadcast(v, /*root=*/0);
    world.allreduce(v, tilecast::sum);
    if (world.rank() == 0) std::printf("%d cores agree on %g\n", world.size(), v[0]);
  });
}

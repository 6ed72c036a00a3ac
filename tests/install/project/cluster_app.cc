// The same for the MPI bridge.
#include <cstdio>
#include <tilecast/cluster.hpp>
#include <tilecast/tilecast.hpp>

int main() {
  return tilecast::run([](tilecast::Team& world) {
    tilecast::Cluster cluster(world);
    const int sum = cluster.allreduce(cluster.rank() + 1, tilecast::sum);
    if (cluster.rank() == 0) std::printf("sum %d\n", sum);
  });
}

// Every call of tilecast::Cluster. `cluster CHIPS` prints "passed" and the time in picoseconds.
#include <cstdio>
#include <string>
#include <tilecast/cluster.hpp>
#include <tilecast/tilecast.hpp>

#include "expect.hpp"

namespace {

void collectives(tilecast::Cluster& cluster, std::size_t count, int root) {
  const int rank = cluster.rank();
  const int size = cluster.size();
  const Ints own = sequence(count, rank);
  const Ints sums = sequence(count, size * (size - 1) / 2, size);

  Ints data = own;
  cluster.broadcast(data, root, {.algorithm = "binomial"});
  expect(data == sequence(count, root));
  cluster.reduce(own, data, tilecast::sum, root);
  expect(rank != root || data == sums);
  data = own;
  cluster.allreduce(data, tilecast::sum);
  expect(data == sums);
  Ints all(count * static_cast<std::size_t>(size));
  cluster.allgather(sequence(count, rank * static_cast<int>(count)), all);
  expect(all == sequence(all.size(), 0));
  cluster.barrier();

  expect(cluster.allreduce(rank, [](int left, int /*right*/) { return left; }) == 0);
  expect(cluster.allreduce(rank, [](int /*left*/, int right) { return right; }) == size - 1);
}

void streams(tilecast::Cluster& cluster, int root) {
  const int rank = cluster.rank();
  const int size = cluster.size();
  const tilecast::StreamOptions options = {.count = 4, .chunk = 1};
  auto broadcast = cluster.open_broadcast<int>(root, options);
  auto reduce = cluster.open_reduce<int>(tilecast::max, root, options);
  auto allreduce = cluster.open_allreduce<int>(tilecast::sum, options);
  auto allgather = cluster.open_allgather<int>(options);
  Ints row(static_cast<std::size_t>(size));
  for (int i = 0; i < 4; ++i) {
    if (rank == root) {
      broadcast.push(7 * i);
      broadcast.flush();
    } else {
      expect(broadcast.pop() == 7 * i);
    }
    reduce.push(rank + i);
    if (rank == root) expect(reduce.pop() == size - 1 + i);
    allreduce.push(i);
    expect(allreduce.pop() == i * size);
    allgather.push(rank + i);
    expect(allgather.pop(row) == row.size() && row == sequence(row.size(), i));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int chips = argc > 1 ? std::stoi(argv[1]) : 1;
  return tilecast::run([chips](tilecast::Team& world) {
    tilecast::Cluster cluster(world);
    expect(cluster.chips() == chips && cluster.size() == chips * world.size());
    expect(cluster.rank() == (cluster.chip() * world.size()) + world.rank());
    collectives(cluster, 1, 0);
    collectives(cluster, 2500, cluster.size() - 1);
    streams(cluster, cluster.size() - 1);
    if (cluster.rank() == 0) {
      std::printf("passed %lld\n", static_cast<long long>(world.now().count()));
    }
  });
}

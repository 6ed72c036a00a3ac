// A job for mpirun: checks the cluster's collectives against arithmetic, or misbehaves on request.
#include <csignal>
#include <cstdio>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tilecast/cluster.hpp>
#include <tilecast/tilecast.hpp>
#include <vector>

namespace {

using tilecast::Cluster;
using Ints = std::vector<int>;

void expect(bool condition, int line = __builtin_LINE()) {
  if (!condition) throw std::runtime_error("wrong result at line " + std::to_string(line));
}

/// first, first + step, ...
Ints sequence(std::size_t count, int first, int step = 1) {
  Ints values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + (static_cast<int>(i) * step);
  return values;
}

void check_blocking(Cluster& cluster, std::size_t count, int root) {
  const int size = cluster.size();
  const int rank = cluster.rank();
  const Ints own = sequence(count, rank);
  const Ints total = sequence(count, size * (size - 1) / 2, size);

  Ints data = own;
  cluster.broadcast(data, root);
  expect(data == sequence(count, root));
  data = own;
  cluster.reduce(data, tilecast::sum, root);
  expect(data == (rank == root ? total : own));
  cluster.allreduce(own, data, tilecast::sum);
  expect(data == total);

  const std::size_t block = count / 8;
  Ints all(block * static_cast<std::size_t>(size));
  cluster.allgather(sequence(block, rank * static_cast<int>(block)), all);
  expect(all == sequence(all.size(), 0));
  cluster.barrier();
}

void check_order(Cluster& cluster) {
  struct Run {
    int first;
    int last;
  };
  const Run all = cluster.allreduce(Run{cluster.rank(), cluster.rank()}, [](Run left, Run right) {
    return left.last + 1 == right.first ? Run{left.first, right.last} : Run{-9, -9};
  });
  expect(all.first == 0 && all.last == cluster.size() - 1);
}

void check_streams(Cluster& cluster) {
  const int size = cluster.size();
  const int root = size - 2;
  {
    auto stream = cluster.open_broadcast<int>(root, {.chunk = 700});
    Ints got;
    if (cluster.rank() == root) {
      stream.push(sequence(3000, 0));
      stream.close();
    } else {
      for (const int value : stream) got.push_back(value);
      expect(got == sequence(3000, 0));
    }
  }
  auto total = cluster.open_allreduce<int>(tilecast::sum, {.count = 5});
  auto highest = cluster.open_reduce<int>(tilecast::max, root, {.count = 5, .chunk = 1});
  auto ranks = cluster.open_allgather<int>({.count = 5});
  for (int i = 0; i < 5; ++i) {
    total.push(i);
    expect(total.pop() == i * size);
    highest.push(cluster.rank() + i);
    if (cluster.rank() == root) expect(highest.pop() == size - 1 + i);
    ranks.push(cluster.rank() + i);
    Ints row(static_cast<std::size_t>(size));
    expect(ranks.pop(row) == row.size() && row == sequence(row.size(), i));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  return tilecast::run([mode](tilecast::Team& world) {
    std::optional<tilecast::Stream<int>> outliving;
    Cluster cluster(world);
    if (mode == "outlive") outliving = cluster.open_broadcast<int>(0);
    if (outliving) return;
    if (mode == "kill" && cluster.rank() == 7) std::raise(SIGKILL);
    if (mode == "disagree") cluster.allreduce(Ints(cluster.chip() == 1 ? 2 : 3), tilecast::sum);
    if (mode == "named") cluster.allreduce(Ints(2), tilecast::sum, {.algorithm = "ring"});
    for (const int root : {0, 1, world.size(), cluster.size() - 1}) {
      for (const std::size_t count : {0U, 9U, 2500U}) check_blocking(cluster, count, root);
    }
    check_order(cluster);
    check_streams(cluster);
    if (cluster.rank() == 0) {
      std::printf("%d chips, %d cores: correct after %lld ps\n", cluster.chips(), cluster.size(),
                  static_cast<long long>(world.now().count()));
    }
  });
}

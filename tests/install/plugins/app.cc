// Checks broadcasts and allreduces on the world and on half of it. Its argument is the broadcasts'
// own option. With a second one it runs on an emulated chip by itself.
#include <cstdio>
#include <numeric>
#include <vector>

#include <tilecast/simulate.hpp>
#include <tilecast/tilecast.hpp>

namespace {

bool works(tilecast::Team& team, const tilecast::Options& options) {
  bool right = true;
  for (const std::size_t count : {1U, 5U, 3000U}) {
    std::vector<long> expected(count);
    std::iota(expected.begin(), expected.end(), 1);
    for (const int root : {0, team.size() - 1}) {
      std::vector<long> data = team.rank() == root ? expected : std::vector<long>(count);
      if (root == 0) {
        team.broadcast(data, root, options);
      } else {
        team.async().broadcast(data, root, options).wait();
      }
      right = right && data == expected;
    }
    std::vector<long> sums = expected;
    team.allreduce(sums, tilecast::sum);
    for (long& each : expected) each *= team.size();
    right = right && sums == expected;
  }
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  const tilecast::Options options{.algorithm = argc > 1 ? argv[1] : ""};
  const auto on_each_core = [&](tilecast::Team& world) {
    tilecast::Team half = world.split(world.rank() % 2);
    if (!works(world, options) || !works(half, options)) return 3;
    if (world.rank() == 0) std::printf("%d cores are right\n", world.size());
    return 0;
  };
  if (argc < 3) return tilecast::run(on_each_core);
  try {
    tilecast::simulate(argv[2], 6, on_each_core);
  } catch (const tilecast::SimulationError& error) {
    std::printf("caught: %s\n", error.what());
  }
  return 0;
}

// Collectives among many live teams, and after MPB space has been released.
//
//   tilecast run -n 48 --chip scc bazel-bin/bench/scale/teams 1000
//   tilecast run -n 2 bazel-bin/bench/scale/teams 10000 2000
//
// The arguments are the number of teams and the repetitions of each timed call.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <tilecast/tilecast.hpp>
#include <vector>

namespace {

using tilecast::Team;

constexpr std::array<std::size_t, 3> counts{1, 128, 8192};

/// Prints the time of one allreduce of each length, on the slowest core, after two to warm up.
void time_row(const char* label, Team& world, Team& team, int repetitions) {
  if (world.rank() == 0) std::printf("%-36s", label);
  for (const std::size_t count : counts) {
    std::vector<double> data(count, 1);
    team.allreduce(data, tilecast::max);
    team.allreduce(data, tilecast::max);
    team.barrier();
    const tilecast::Duration start = world.now();
    for (int i = 0; i < repetitions; ++i) team.allreduce(data, tilecast::max);
    const std::chrono::duration<double, std::micro> own = world.now() - start;
    const double slowest = world.allreduce(own.count(), tilecast::max);
    if (world.rank() == 0) std::printf(" %9.2f", slowest / repetitions);
  }
  if (world.rank() == 0) std::printf("\n");
}

void measure(Team& world, std::size_t team_count, int repetitions) {
  const auto row = [&](const char* label, Team& team) {
    time_row(label, world, team, repetitions);
  };
  if (world.rank() == 0) {
    std::printf("%-36s %9s %9s %9s\n", "allreduce, us", "8 B", "1 KiB", "64 KiB");
  }
  row("the world, fresh", world);
  {
    std::vector<int> ranks(static_cast<std::size_t>(world.size()));
    std::generate(ranks.begin(), ranks.end(), [rank = 0]() mutable { return rank++; });
    Team without_lines = world.subteam(ranks);
    row("a team without lines", without_lines);
  }
  {
    std::vector<Team> teams;
    teams.reserve(team_count);
    teams.push_back(world.split(0));
    row("the only team", teams.front());
    while (teams.size() < team_count) teams.push_back(world.split(0));
    row("the last of many teams", teams.back());
    row("the first of them", teams.front());
    row("one in the middle", teams[team_count / 2]);
    row("a fourth, which takes a lease over", teams[team_count / 3]);
    row("the world beside them", world);
  }
  row("the world after them", world);

  std::optional buffer = world.allocate<char>(world.mpb_available() - 64);
  const tilecast::Flag below = world.flag();
  buffer.reset();
  row("the world, released above a flag", world);
}

}  // namespace

int main(int argc, char** argv) {
  const long teams = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1000;
  const long repetitions = argc > 2 ? std::strtol(argv[2], nullptr, 10) : 4;
  if (teams < 1 || repetitions < 1 || repetitions > 1'000'000) {
    std::fputs("usage: teams [TEAMS [REPETITIONS]], with 1 to 1000000 repetitions\n", stderr);
    return 2;
  }
  return tilecast::run([&](Team& world) {
    measure(world, static_cast<std::size_t>(teams), static_cast<int>(repetitions));
  });
}

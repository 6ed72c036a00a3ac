// Many teams, teams that borrow their lines, and lines that come back.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"
#include "tests/lib/cxx/mixture.hpp"
#include "tilecast/simulate.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;
using Ints = std::vector<int>;

/// In virtual time, on this core, after two calls to warm up.
Duration time_of_allreduce(Team& team) {
  Ints data(1024, 1);
  team.allreduce(data, max);
  team.allreduce(data, max);
  team.barrier();
  const Duration start = team.now();
  for (int i = 0; i < 4; ++i) team.allreduce(data, max);
  return team.now() - start;
}

bool is_about(Duration time, Duration reference) { return time * 10 <= reference * 12; }

/// Seeded calls on teams of overlapping members, more of them busy than there are leases. Each core
/// skips the teams that it is not in, and destroys each team at a time of its own.
void use_overlapping_teams(Team& world, std::uint64_t seed) {
  std::mt19937_64 dice(seed);
  std::optional<Team> whole = world.duplicate();
  // The pool has one, two or three runs.
  for (std::uint64_t more = seed % 3; more > 0; --more) (void)world.duplicate();
  std::vector<std::optional<Team>> teams(8);
  const auto renew = [&](std::optional<Team>& team) {
    team.reset();
    Ints ranks(static_cast<std::size_t>(world.size()));
    std::iota(ranks.begin(), ranks.end(), 0);
    std::shuffle(ranks.begin(), ranks.end(), dice);
    ranks.resize(1 + dice() % ranks.size());
    if (std::ranges::count(ranks, world.rank()) > 0) team = world.subteam(ranks);
  };
  std::ranges::for_each(teams, renew);

  for (int burst = 0; burst < 30; ++burst) {
    const std::size_t index = dice() % teams.size();
    std::optional<Team>& team = teams[index];
    std::optional<Team>& other = teams[(index + 1) % teams.size()];
    for (std::uint64_t calls = 1 + dice() % 4; calls > 0; --calls) {
      const std::uint64_t call = dice();
      const std::uint64_t salt = dice();
      Request beside;
      std::array<int, 1> count{1};
      if (other && salt % 3 == 0) beside = other->async().allreduce(count, sum);
      if (team) run_call(*team, call, salt, 300, [] {});
      beside.wait();
      expect(count[0] == (other && salt % 3 == 0 ? other->size() : 1));
    }
    if (dice() % 8 == 0) renew(team);
    if (const std::uint64_t call = dice(); call % 4 == 0) run_call(world, call / 4, 0, 300, [] {});
    if (burst == 15 + world.rank()) whole.reset();
  }
}

void check_overlapping_teams(std::uint64_t first_seed, std::uint64_t last_seed) {
  for (std::uint64_t seed = first_seed; seed <= last_seed; ++seed) {
    CAPTURE(seed);
    const auto body = [seed](Team& world) { use_overlapping_teams(world, seed); };
    CHECK_NOTHROW(run_everywhere(5, body));
    CHECK_NOTHROW(run_job({.chip = "mesh", .offload = true}, 5, body));
    CHECK_NOTHROW(run_job({.chip = "scc", .first_count = ~std::uint64_t{20}}, 3, body));
    CHECK_NOTHROW(
        simulate(seed % 4 < 2 ? "scc" : "wormhole", 6, body, {.seed = seed, .check = true}));
  }
}

TEST_CASE("teams with overlapping members take leases from each other") {
  check_overlapping_teams(1, 3);
}

TEST_CASE("so they do with many more seeds", "[.leases]") { check_overlapping_teams(4, 200); }

TEST_CASE("every collective and algorithm runs as messages") {
  REQUIRE_NOTHROW(run_everywhere(5, [](Team& world) {
    // No collective call of the world has set lines aside.
    Team team = world.subteam(Ints{4, 2, 0, 1, 3});
    expect(team.mpb_available() == 0 && !team.try_flag());
    run_mixture(team, {.calls = 120, .longest = 600});
  }));
}

TEST_CASE("a thousand teams are alive at once, and each core destroys them in its own order") {
  const auto body = [](Team& world) {
    const std::size_t all = world.mpb_available();
    std::vector<std::optional<Team>> teams(1000);
    for (std::size_t i = 0; i < teams.size(); ++i) {
      teams[i] = world.split(world.rank() < static_cast<int>(i % 3) ? 1 : 0);
    }
    for (std::size_t i = 0; i < teams.size(); i += 7) {
      const int below = static_cast<int>(i % 3);
      expect(teams[i]->allreduce(1, sum) == (world.rank() < below ? below : 3 - below));
    }
    std::shuffle(teams.begin(), teams.end(), std::mt19937(static_cast<unsigned>(world.rank())));
    teams.clear();
    expect(world.mpb_available() == all && world.try_allocate<char>(all));
  };
  CHECK_NOTHROW(run_job({.chip = "scc"}, 3, body));
  CHECK_NOTHROW(run_job({.mpb_bytes = 256U << 10U}, 3, body));
}

TEST_CASE("whichever teams are busy are as fast as an only team, and the world recovers") {
  CHECK_NOTHROW(run_job({.chip = "scc"}, 8, [](Team& world) {
    const Duration fresh = time_of_allreduce(world);
    // Four kinds of team, none of which contains the members of another.
    const auto make = [&world](std::size_t i) {
      const int rank = world.rank();
      return world.split(std::array{rank & 1, rank & 2, rank & 4, (rank ^ rank >> 1) & 1}[i % 4]);
    };
    std::array<Duration, 4> alone{};
    for (std::size_t i = 0; i < alone.size(); ++i) {
      Team only = make(i);
      alone[i] = time_of_allreduce(only);
    }
    {
      std::vector<Team> teams;
      for (std::size_t i = 0; i < 40; ++i) teams.push_back(make(i));
      for (const std::size_t i : {39, 0, 17, 22, 3, 12, 39, 0}) {
        expect(is_about(time_of_allreduce(teams[i]), alone[i % 4]));
      }
      expect(is_about(time_of_allreduce(world), fresh));
    }
    for (int i = 0; i < 8; ++i) world.barrier();
    expect(is_about(time_of_allreduce(world), fresh));
  }));
}

TEST_CASE("the world gets back the lines of destroyed teams without being asked") {
  CHECK_NOTHROW(run_job({.chip = "scc"}, 4, [](Team& world) {
    const Duration fresh = time_of_allreduce(world);
    std::optional<Team> team = world.split(0, {.mpb_bytes = world.mpb_available()});
    expect(!is_about(time_of_allreduce(world), fresh));
    team.reset();
    expect(is_about(time_of_allreduce(world), fresh));

    // A call that needs them cannot wait for that.
    team = world.split(0, {.mpb_bytes = world.mpb_available()});
    team.reset();
    Ints data(1000, world.rank());
    world.broadcast(data, 1, {.algorithm = "oc:k=3,chunk=3K"});
    team = world.split(0, {.mpb_bytes = world.mpb_available()});
    team.reset();
    world.async().broadcast(std::span(data).first(10), 2, {.algorithm = "tree:chunk=3K"}).wait();
    expect(data == Ints(1000, 1));
  }));
}

TEST_CASE("collectives use released lines that lie above an allocation") {
  CHECK_NOTHROW(run_job({.chip = "scc"}, 8, [](Team& world) {
    const Duration fresh = time_of_allreduce(world);
    std::optional buffer = world.allocate<char>(world.mpb_available() - 64);
    Flag flag = world.flag();
    buffer.reset();
    expect(is_about(time_of_allreduce(world), fresh));
    expect(!flag.test());
  }));
}

TEST_CASE("an element may be longer than the MPB") {
  const auto body = [](Team& world) {
    using Long = std::array<std::uint32_t, 5000>;
    // Appends a digit to each word, and so shows the order of the operands.
    const auto append = [](Long left, const Long& right) {
      for (std::size_t i = 0; i < left.size(); ++i) {
        for (std::uint32_t digits = right[i]; digits > 0; digits /= 10) left[i] *= 10;
        left[i] += right[i];
      }
      return left;
    };
    const auto all = [](std::uint32_t word) {
      std::vector<Long> elements(3);
      for (Long& element : elements) element.fill(word);
      return elements;
    };
    const auto digit = static_cast<std::uint32_t>(world.rank() + 1);
    std::vector<Long> total = all(digit);
    std::vector<Long> prefix = all(digit);
    const int before = world.allreduce(1, sum);
    Request request = world.async().allreduce(total, append);
    world.scan(prefix, append);
    request.wait();
    expect(total == all(123) && prefix == all(std::array{1U, 12U, 123U}[digit - 1]));
    expect(world.allreduce(1, sum) == before);
  };
  CHECK_NOTHROW(run_everywhere(3, body));
  CHECK_NOTHROW(run_job({.chip = "mesh", .offload = true}, 3, body));
}

TEST_CASE("a team outlives the teams that it was made from") {
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    const std::size_t all = world.mpb_available();
    {
      std::optional<Team> parent = world.split(0);
      Team child = parent->split(world.rank() % 2);
      Team copy = parent->duplicate();
      Flag flag = child.flag();
      parent.reset();
      const auto rest = world.allocate<int>(world.mpb_available() / sizeof(int));
      rest.put(Ints(rest.size(), -1), world.rank());
      flag.signal(1 - child.rank());
      flag.wait();
      for (int i = 0; i < 4; ++i)
        expect(child.allreduce(1, sum) == 2 && copy.allreduce(1, sum) == 4);
    }
    expect(world.mpb_available() == all);
  }));
}

TEST_CASE("among many teams, those that have allocated keep their lines, and others still can") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    std::vector<Team> teams;
    teams.reserve(40);
    for (int i = 0; i < 3; ++i) teams.push_back(world.split(0));
    const auto early = teams[2].allocate<int>(1);
    early.put(7, world.rank());
    // The root's data waits in its lines until the others come for it.
    int late = world.rank() == 0 ? 5 : 0;
    if (world.rank() == 0) teams[1].broadcast(late, 0);
    while (teams.size() < 40) teams.push_back(world.split(0));
    if (world.rank() != 0) teams[1].broadcast(late, 0);

    const auto last = teams.back().allocate<int>(teams.back().mpb_available() / sizeof(int));
    last.put(Ints(last.size(), 9), world.rank());
    for (Team& team : teams) {
      for (int i = 0; i < 3; ++i) expect(team.allreduce(1, sum) == 3);
    }
    expect(late == 5 && early.local()[0] == 7 && !last.local().empty());
    expect(std::ranges::all_of(last.local(), [](int word) { return word == 9; }));
  }));
}

TEST_CASE("streams open when no lines are left") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    std::vector<Stream<int>> streams;
    for (int i = 0; i < 40; ++i) streams.push_back(world.open_allreduce<int>(sum, {.count = 1}));
    for (Stream<int>& stream : streams) stream.push(world.rank());
    for (Stream<int>& stream : streams) expect(stream.pop() == 3);
  }));
}

TEST_CASE("a borrower's floating-point sums have the same bits with a lease and without") {
  CHECK_NOTHROW(run_job({.chip = "scc"}, 11, [](Team& world) {
    const auto total = [](Team& team) {
      std::vector<double> data(200);
      for (std::size_t i = 0; i < data.size(); ++i) {
        data[i] = std::sqrt(static_cast<double>(i) + team.rank()) * std::pow(-7.0, team.rank());
      }
      team.allreduce(data, sum);
      return data;
    };
    std::array teams{world.duplicate(), world.duplicate(), world.duplicate(), world.duplicate()};
    const std::vector<double> leased = total(teams[3]);
    const std::array pins{teams[0].flag(), teams[1].flag(), teams[2].flag()};
    expect(!teams[3].try_flag() && total(teams[3]) == leased);
  }));
}

TEST_CASE("they have the same bits from the first call on, and when a pool comes later") {
  CHECK_NOTHROW(run_job({.chip = "scc"}, 12, [](Team& world) {
    const auto total = [](Team& team) {
      std::mt19937 random(static_cast<unsigned>(team.rank()));
      std::array<double, 16> data{};
      for (double& value : data) value = static_cast<double>(random()) / 3.7e9 - 0.5;
      team.allreduce(data, sum);
      return data;
    };
    Ints all(12);
    std::iota(all.begin(), all.end(), 0);
    Team early = world.subteam(all);
    const auto without_pool = total(early);
    std::array teams{world.duplicate(), world.subteam(all)};
    for (Team& team : teams) {
      const auto first = total(team);
      for (int i = 0; i < 3; ++i) expect(total(team) == first);
    }
    const Flag leased = early.flag();
    expect(total(early) == without_pool);
  }));
}

TEST_CASE("a split with few lines is no slower than messages, and keeps them for its flags") {
  for (const char* chip : {"scc", "wormhole"}) {
    CHECK_NOTHROW(run_job({.chip = chip}, 4, [](Team& world) {
      std::vector<Team> teams;
      while (teams.size() < 12) teams.push_back(world.split(0));
      Team without_lines = world.subteam(Ints{0, 1, 2, 3});
      const Duration as_messages = time_of_allreduce(without_lines);
      expect(is_about(time_of_allreduce(teams.back()), as_messages));
      std::vector<Flag> flags;
      for (Team& team : teams) flags.push_back(team.flag());
      Ints data(1000, 1);
      if (world.rank() == 0) teams.back().allreduce(data, sum);
      if (world.rank() != 0) teams.back().async().allreduce(data, sum).wait();
      expect(data == Ints(1000, 4));
    }));
  }
}

TEST_CASE("requests on many teams complete as their other members come, in any order") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    std::vector<Team> teams;
    while (teams.size() < 200) teams.push_back(world.duplicate());
    Ints values(teams.size(), 1);
    std::vector<Request> requests;
    for (std::size_t i = 0; i < teams.size(); ++i) {
      if (world.rank() == 0) {
        requests.push_back(teams[i].async().allreduce(std::span(&values[i], 1), sum));
      } else {
        const std::size_t index = i * 7 % teams.size();
        values[index] = teams[index].allreduce(1, sum);
      }
    }
    // The teams must advance during a blocking receive too.
    int word = 0;
    if (world.rank() == 1) world.send(word, 0);
    if (world.rank() == 0) world.recv(word, 1);
    wait_all(requests);
    expect(values == Ints(teams.size(), 3));
  }));
}

TEST_CASE("a subteam has its list's ranks, and ranks translate between teams") {
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    if (world.rank() == 2) return;  // It takes no part.
    const Ints ranks{3, 0, 1};
    Team first = world.subteam(ranks);
    Team second = world.subteam(ranks);
    Team copy = first.duplicate();
    expect(first.size() == 3 && ranks[static_cast<std::size_t>(first.rank())] == world.rank());
    expect(copy.rank() == first.rank() && first.translate(0, world) == 3);
    expect(world.translate(1, copy) == 2 && !world.translate(2, first));

    // Teams with the same members share no messages, and need no order.
    std::array values{world.rank(), 10 * world.rank(), 100 * world.rank()};
    const std::array teams{&first, &second, &copy};
    std::vector<Request> requests;
    for (int turn = 0; turn < 3; ++turn) {
      const auto i = static_cast<std::size_t>((turn + first.rank()) % 3);
      requests.push_back(teams[i]->async().allreduce(std::span(&values[i], 1), sum));
    }
    requests.clear();
    expect(values == std::array{4, 40, 400});
  }));
}

TEST_CASE("a wrong list of ranks is refused") {
  const auto failure = [](const Ints& ranks) {
    return failure_of(2, [&](Team& world) { (void)world.subteam(ranks); });
  };
  CHECK_THAT(failure({0, 1, 2}), Contains("rank 2 is outside the team's ranks"));
  CHECK_THAT(failure({0, 1, 0}), Contains("rank 0 is listed twice"));
  CHECK_THAT(failure({0}), Contains("this core's rank, 1, is not listed"));
  CHECK_THAT(failure({}), Contains("is not listed"));
  CHECK_THAT(failure_of(2, [](Team& world) { (void)world.translate(2, world); }),
             Contains("rank 2 is outside the team's ranks"));
  CHECK_THAT(
      failure_of(2, [](Team& world) { (void)world.subteam(Ints{world.rank(), 1 - world.rank()}); }),
      Contains("waits in subteam") && Contains("which has not come"));
}

}  // namespace
}  // namespace tilecast::tests

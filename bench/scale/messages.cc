// How messages behave with many cores, many requests and cores that compute. Each case prints its
// figures on core 0; docs/performance.md has the commands.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <random>
#include <span>
#include <stdexcept>
#include <string_view>
#include <tilecast/tilecast.hpp>
#include <vector>

namespace {

using tilecast::Request;
using tilecast::Team;

/// Microseconds that `work` takes on this core, after a barrier.
template <class Work>
double timed(Team& world, Work work) {
  world.barrier();
  const auto start = world.now();
  work();
  return static_cast<double>((world.now() - start).count()) / 1e6;
}

void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

/// Core 1 begins a send and computes for a million cycles. Core 0 waits for one from core 2.
void held_up(Team& world) {
  require(world.size() >= 3, "this case needs 3 cores");
  for (const std::size_t bytes : {256, 65536}) {
    std::vector<char> first(bytes);
    std::vector<char> second(bytes);
    Request slow;
    const double time = timed(world, [&] {
      if (world.rank() == 0) {
        slow = world.async().recv(first, 1);
        world.recv(second, 2);
      } else if (world.rank() == 1) {
        slow = world.async().send(first, 0);
        world.compute(1'000'000);
      } else if (world.rank() == 2) {
        world.compute(2000);
        world.send(second, 0);
      }
    });
    slow.wait();
    if (world.rank() == 0) std::printf("held-up, %zu bytes: %.2f us\n", bytes, time);
  }
}

void many_to_one(Team& world) {
  for (const bool named : {false, true}) {
    long sum = 0;
    const double time = timed(world, [&] {
      long value = world.rank();
      if (world.rank() != 0) return world.send(value, 0);
      for (int rank = 1; rank < world.size(); ++rank, sum += value) {
        world.recv(value, named ? rank : tilecast::any_rank);
      }
    });
    if (world.rank() != 0) continue;
    require(sum == long{world.size()} * (world.size() - 1) / 2, "a message is lost");
    std::printf("many-to-one, %s, %d cores: %.2f us\n", named ? "named" : "any", world.size(),
                time);
  }
}

/// Core 1 sends with rising tags, and core 0 receives in a shuffled order. Returns CPU seconds.
double match(Team& world, int count, bool receives_first) {
  std::vector<int> values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), 0);
  std::vector<int> tags = values;
  if (world.rank() == 0) std::shuffle(tags.begin(), tags.end(), std::minstd_rand(1));
  std::vector<Request> requests;
  requests.reserve(values.size());
  const auto begin = [&] {
    for (std::size_t i = 0; i < values.size(); ++i) {
      requests.push_back(world.rank() == 0 ? world.async().recv(values[i], 1, {.tag = tags[i]})
                                           : world.async().send(values[i], 0, {.tag = tags[i]}));
    }
  };
  world.barrier();
  const std::clock_t start = std::clock();
  if (world.rank() == (receives_first ? 0 : 1)) begin();
  world.barrier();
  if (world.rank() == (receives_first ? 1 : 0)) {
    // The last message comes behind all others, which are then unexpected.
    if (!receives_first) world.recv(count, 1, {.tag = count});
    begin();
  } else if (!receives_first && world.rank() == 1) {
    world.send(count, 0, {.tag = count});
  }
  for (Request& request : requests) request.wait();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  require(values == tags, "a message is mismatched");
  return seconds;
}

/// The first run of each size also pays for touching its memory.
void matching(Team& world, bool receives_first) {
  std::array<double, 2> least{1e9, 1e9};
  for (int run = 1; run <= 5; ++run) {
    least[0] = std::min(least[0], match(world, 10'000, receives_first));
    least[1] = std::min(least[1], match(world, 100'000, receives_first));
    if (world.rank() != 0 || (run != 1 && run != 5)) continue;
    std::printf("%s: 10,000 in %.4f s, 100,000 in %.4f s of CPU, %.1f times\n",
                run == 1 ? "first run" : "best of 5", least[0], least[1], least[1] / least[0]);
  }
}

/// Every client sends as fast as it can. How many of the first messages are each one's?
void fairness(Team& world) {
  constexpr int each = 400;
  const int clients = world.size() - 1;
  std::vector<int> served(static_cast<std::size_t>(clients));
  int value = 0;
  world.barrier();
  if (world.rank() != 0) {
    for (int i = 0; i < each; ++i) world.send(value, 0);
    return;
  }
  for (int i = 0; i < clients * each; ++i) {
    const int from = world.recv(value, tilecast::any_rank).from;
    if (i < clients * 100) ++served[static_cast<std::size_t>(from - 1)];
    world.compute(2000);
  }
  const auto [least, most] = std::ranges::minmax(served);
  std::printf("fairness: of the first %d, each client has from %d to %d\n", clients * 100, least,
              most);
}

/// 512 bytes to and from each of four neighbours, on a torus of ranks that is 8 wide.
void halo(Team& world) {
  constexpr int rounds = 20;
  constexpr std::array<int, 4> steps{1, -1, 8, -8};
  std::array<std::array<char, 512>, 4> out{};
  std::array<std::array<char, 512>, 4> in{};
  const auto rank_at = [&](int step) {
    return (world.rank() + 8 * world.size() + step) % world.size();
  };
  double time = timed(world, [&] {
    for (int round = 0; round < rounds; ++round) {
      std::array<Request, 8> requests;
      for (std::size_t i = 0; i < 4; ++i) {
        requests[i] = world.async().recv(in[i], rank_at(-steps[i]), {.tag = static_cast<int>(i)});
      }
      for (std::size_t i = 0; i < 4; ++i) {
        requests[4 + i] =
            world.async().send(out[i], rank_at(steps[i]), {.tag = static_cast<int>(i)});
      }
      for (Request& request : requests) request.wait();
    }
  });
  time = world.allreduce(time, tilecast::max);
  if (world.rank() == 0) std::printf("halo: %.2f us\n", time / rounds);
}

/// Cores 0 and 1 begin a transfer of 1 MiB, compute for 50,000 cycles, and wait.
void overlap(Team& world) {
  std::vector<char> out(1 << 20);
  std::vector<char> in(out.size());
  const int peer = world.rank() ^ 1;
  const auto run = [&](bool sends, bool receives, bool send_first, std::uint64_t cycles) {
    double time = timed(world, [&] {
      if (world.rank() > 1) return;
      Request sent;
      Request received;
      if (sends && send_first) sent = world.async().send(out, peer);
      if (receives) received = world.async().recv(in, peer);
      if (sends && !send_first) sent = world.async().send(out, peer);
      world.compute(cycles);
      sent.wait();
      received.wait();
    });
    time = world.allreduce(time, tilecast::max);
    return time;
  };
  const auto report = [&](const char* name, bool sends, bool receives, bool send_first) {
    const double computing = run(false, false, false, 50'000);
    const double alone = run(sends, receives, send_first, 0);
    const double both = run(sends, receives, send_first, 50'000);
    if (world.rank() != 0) return;
    std::printf("overlap, %s: transfer %.1f us, computing %.1f us, both %.1f us\n", name, alone,
                computing, both);
  };
  report("one way", world.rank() == 0, world.rank() == 1, false);
  report("both ways, receive first", true, true, false);
  report("both ways, send first", true, true, true);
}

struct Case {
  std::string_view name;
  void (*run)(Team&);
};
constexpr std::array<Case, 7> cases{{{"held-up", held_up},
                                     {"many-to-one", many_to_one},
                                     {"posted", [](Team& world) { matching(world, true); }},
                                     {"unexpected", [](Team& world) { matching(world, false); }},
                                     {"fairness", fairness},
                                     {"halo", halo},
                                     {"overlap", overlap}}};

}  // namespace

int main(int count, char** arguments) {
  const std::string_view name = count == 2 ? arguments[1] : "";
  const auto* const chosen = std::ranges::find(cases, name, &Case::name);
  if (chosen == cases.end()) {
    std::fputs("usage: messages held-up|many-to-one|posted|unexpected|fairness|halo|overlap\n",
               stderr);
    return 2;
  }
  return tilecast::run([chosen](Team& world) {
    require(world.size() >= 2, "messages need 2 cores");
    chosen->run(world);
  });
}

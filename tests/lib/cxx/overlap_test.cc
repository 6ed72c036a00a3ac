// Requests and streams.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"
#include "tilecast/simulate.hpp"

namespace tilecast::tests {
namespace {

using Ints = std::vector<int>;

Ints ascending(std::size_t count, int first = 0) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// Every way of sizing a stream of `count` elements.
std::vector<StreamOptions> sizings(std::size_t count) {
  return {{.count = count}, {}, {.count = count, .chunk = 1}, {.chunk = 7}};
}

TEST_CASE("several collectives and messages are in flight at once") {
  REQUIRE_NOTHROW(run_everywhere(6, [](Team& world) {
    Team half = world.split(world.rank() % 2);
    Ints wide(3000, 1);
    Ints narrow(3000, 1);
    Ints spread = world.rank() == 4 ? ascending(3000) : Ints(3000);
    const Ints sent = ascending(2000, world.rank());
    Ints got(2000);
    const int offset = 5;
    std::vector<Request> requests;
    // Teams need no order between them, so neighbours begin theirs in opposite orders.
    if (world.rank() < 3) requests.push_back(half.async().allreduce(narrow, sum));
    requests.push_back(world.async().send(sent, (world.rank() + 1) % 6, {.tag = 3}));
    requests.push_back(
        world.async().allreduce(wide, [offset](int a, int b) { return a + b + offset; }));
    requests.push_back(world.async().broadcast(spread, 4));
    if (world.rank() >= 3) requests.push_back(half.async().allreduce(narrow, sum));
    world.barrier();
    const Received what = world.recv(got, any_rank, {.tag = any_tag});
    while (!requests.back().test()) {
    }
    requests.clear();
    expect(wide == Ints(3000, 6 + (5 * offset)) && narrow == Ints(3000, 3));
    expect(spread == ascending(3000) && got == ascending(2000, what.from));
    expect(what.from == (world.rank() + 5) % 6 && what.tag == 3 && what.count == 2000);
  }));
}

TEST_CASE("a core may begin a collective that its peer joins only after a message") {
  REQUIRE_NOTHROW(run_everywhere(2, [](Team& world) {
    Ints spread = world.rank() == 0 ? ascending(100) : Ints(100);
    Ints note = world.rank() == 0 ? ascending(500) : Ints(500);
    if (world.rank() == 1) world.recv(note, 0);
    Request request = world.async().broadcast(spread, 0);
    if (world.rank() == 0) world.send(note, 1);
    request.wait();
    expect(spread == ascending(100) && note == ascending(500));
  }));
}

TEST_CASE("a pending request moves on while its core waits for something else") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    Flag done = world.flag();
    Ints data(20'000, 1);
    Request request = world.async().allreduce(data, sum);
    if (world.rank() == 0) {
      done.wait();
    } else if (world.rank() == 1) {
      request.wait();
      done.signal(0);
    }
    request.wait();
    expect(data == Ints(20'000, 3));
  }));
}

TEST_CASE("a receive with up_to says how much came") {
  REQUIRE_NOTHROW(run_everywhere(2, [](Team& world) {
    Team reversed = world.split(0, {.key = -world.rank()});
    Ints data(10);
    if (reversed.rank() == 0) return reversed.send(ascending(3, 7), 1);
    const Received what = reversed.async().recv(data, any_rank, {.up_to = true}).wait();
    expect(what.from == 0 && what.count == 3 && data[2] == 9 && data[3] == 0);
  }));
}

TEST_CASE("a broadcast stream delivers elements, spans and a range-for") {
  for (const StreamOptions& options : sizings(400)) {
    REQUIRE_NOTHROW(run_everywhere(5, [&](Team& world) {
      auto stream = world.open_broadcast<int>(2, options);
      if (world.rank() == 2) {
        for (int i = 0; i < 50; ++i) stream.push(i);
        stream.push(ascending(350, 50));
        return stream.close();
      }
      Ints got(world.rank() * 90);
      expect(stream.pop(got) == got.size());
      for (const int value : stream) got.push_back(value);
      expect(got == ascending(400) && stream.pop(got) == 0);
    }));
  }
}

TEST_CASE("long spans pass through a stream whole") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    const Ints all = ascending(120'000);
    auto stream = world.open_broadcast<int>(0, {.count = all.size()});
    Ints got(all.size());
    const std::size_t piece = world.rank() == 1 ? 30'000 : 40'000;
    for (std::size_t first = 0; first < all.size(); first += piece) {
      if (world.rank() == 0) stream.push(std::span(all).subspan(first, piece));
      if (world.rank() != 0) expect(stream.pop(std::span(got).subspan(first, piece)) == piece);
    }
    expect(world.rank() == 0 || got == all);
  }));
}

TEST_CASE("a core that pushes and pops in one loop does not deadlock") {
  for (const StreamOptions& options : sizings(40)) {
    REQUIRE_NOTHROW(run_everywhere(4, [&](Team& world) {
      const int previous = (world.rank() + 3) % 4;
      auto total = world.open_allreduce<int>(sum, options);
      auto out = world.open_send<int>((world.rank() + 1) % 4, options);
      auto in = world.open_recv<int>(previous, options);
      for (int i = 0; i < 40; ++i) {
        dawdle(world, i);
        out.push(i * world.rank());
        total.push(in.pop() + 1);
        expect(total.pop() == (6 * i) + 4);
      }
      out.close();
      total.close();
    }));
  }
}

TEST_CASE("cores may flush a reduction at different places") {
  REQUIRE_NOTHROW(run_everywhere(5, [](Team& world) {
    const auto digits = [](long left, long right) {
      return (left * (right < 10 ? 10 : 100)) + right;
    };
    Team four = world.split(world.rank() / 4);
    auto stream = four.open_reduce<long>(digits, 0, {.count = 60, .chunk = 64});
    for (int i = 1; i <= 60; ++i) {
      stream.push(four.rank() + 1);
      if (i % (four.rank() + 2) == 0) stream.flush();
      if (four.rank() == 0) expect(stream.pop() == (four.size() == 4 ? 1234 : 1));
    }
  }));
}

TEST_CASE("scatter, gather and allgather streams deal elements in turn") {
  for (const StreamOptions& options : sizings(30)) {
    REQUIRE_NOTHROW(run_everywhere(3, [&](Team& world) {
      auto dealt = world.open_scatter<int>(1, options);
      auto collected = world.open_gather<int>(2, options);
      auto shared = world.open_allgather<int>(options);
      for (int row = 0; row < 30; ++row) {
        const Ints expected = ascending(3, 3 * row);
        if (world.rank() == 1) dealt.push(expected);
        const int mine = dealt.pop();
        collected.push(mine);
        shared.push(mine);
        Ints got(3);
        expect(shared.pop(got) == 3 && got == expected);
        if (world.rank() == 2) expect(collected.pop(got) == 3 && got == expected);
      }
      if (world.rank() == 1) dealt.close();
      collected.close();
      shared.close();
    }));
  }
}

TEST_CASE("a slow consumer holds the producer back") {
  int pushed = 0;
  int lead = 0;
  run_job({.chip = "scc"}, 2, [&](Team& world) {
    auto stream = world.open_broadcast<int>(0, {.count = 20'000, .chunk = 100});
    for (int i = 0; i < 20'000; ++i) {
      if (world.rank() == 0) {
        stream.push(pushed++);
      } else {
        world.compute(1000);
        lead = std::max(lead, pushed - stream.pop());
      }
    }
  });
  // Two chunks at each end, and at most the ring's 4,096 elements between them.
  CHECK(lead >= 100);
  CHECK(lead <= 400 + 4096);
}

/// The chips and core counts on which a broadcast stream has a ring: one multicast, and two.
constexpr std::array<std::pair<const char*, int>, 3> ring_machines = {
    {{"scc", 5}, {"wormhole", 4}, {"wormhole", 11}}};

TEST_CASE("pieces of any length pass through a ring, and wrap round it") {
  using Odd = std::array<std::uint8_t, 3>;
  for (const auto& [chip, cores] : ring_machines) {
    for (const std::size_t chunk : {0, 1, 700}) {
      const auto body = [&](Team& world) {
        const std::vector<std::uint8_t> bytes = pattern(chunk == 1 ? 9000 : 90'000, chunk);
        const std::span all(reinterpret_cast<const Odd*>(bytes.data()), bytes.size() / 3);
        std::vector<Odd> got(all.size());
        auto stream = world.open_broadcast<Odd>(2, {.chunk = chunk});
        std::minstd_rand random(static_cast<unsigned>(world.rank() + 1));
        for (std::size_t done = 0; done < all.size();) {
          const std::size_t most = random() % 2 == 0 ? 5 : 4000;
          const std::size_t count = std::min<std::size_t>(1 + random() % most, all.size() - done);
          dawdle(world, random());
          if (world.rank() != 2) expect(stream.pop(std::span(got).subspan(done, count)) == count);
          if (world.rank() == 2) stream.push(all.subspan(done, count));
          if (world.rank() == 2 && count % 3 == 0) stream.flush();
          done += count;
        }
        if (world.rank() == 2) return stream.close();
        expect(stream.done() && std::ranges::equal(got, all));
      };
      CAPTURE(chip, cores, chunk);
      CHECK_NOTHROW(simulate(chip, cores, body, {.check = true}));
    }
  }
}

TEST_CASE("what a stream has in the MPB survives collectives and messages that need the slots") {
  for (unsigned seed = 1; seed <= 24; ++seed) {
    const auto body = [&](Team& world) {
      const int next = (world.rank() + 1) % 3;
      const int previous = (world.rank() + 2) % 3;
      std::minstd_rand random(seed);  // The same on all cores.
      std::minstd_rand own(3 * seed + static_cast<unsigned>(world.rank()));
      // A stream spills only once, so each pair is short-lived.
      for (int pair = 0; pair < 4; ++pair) {
        auto out = world.open_send<int>(next, {.chunk = 2000});
        auto in = world.open_recv<int>(previous, {.chunk = 2000});
        for (int round = 0; round < 4; ++round) {
          Ints got(100 + random() % 1900);
          out.push(ascending(got.size(), round + world.rank()));
          world.compute(own() % 20'000);
          // A core may pop all, some or none while its writer asks for the slots.
          const std::size_t early = std::min<std::size_t>(own() % 3000, got.size());
          expect(in.pop(std::span(got).first(early)) == early);
          Ints other(300, 1);
          const auto use = random() % 5;
          if (use == 0) world.allreduce(other, sum);
          if (use == 1) world.async().allreduce(other, sum).wait();
          if (use == 2) world.sendrecv(Ints(300, 3), next, other, previous);
          expect(other == Ints(300, use <= 2 ? 3 : 1));
          expect(in.pop(std::span(got).subspan(early)) == got.size() - early);
          expect(got == ascending(got.size(), round + previous));
        }
        out.close();
        expect(in.done());
      }
    };
    CAPTURE(seed);
    CHECK_NOTHROW(simulate("scc", 3, body, {.check = seed % 2 == 0}));
  }
}

TEST_CASE("a stream that has staged holds up neither its reader nor a later collective") {
  constexpr std::uint64_t long_computation = 100'000'000;
  // The reader comes before the close, during it, or after it.
  for (std::uint64_t delay = 0; delay < 16'000; delay += 500) {
    CAPTURE(delay);
    Duration ended{};
    simulate("scc", 2, [&](Team& world) {
      Ints row = ascending(512);
      if (world.rank() == 0) {
        auto open = world.open_send<int>(1, {.chunk = row.size(), .tag = 1});
        auto closed = world.open_send<int>(1, {.chunk = row.size(), .tag = 2});
        closed.push(row);
        closed.close();
        open.push(row);
        Request broadcast = world.async().broadcast(std::span(row).first(4), 0);
        world.compute(long_computation);
        broadcast.wait();
        open.close();
        return;
      }
      auto open = world.open_recv<int>(0, {.chunk = row.size(), .tag = 1});
      auto closed = world.open_recv<int>(0, {.chunk = row.size(), .tag = 2});
      world.compute(delay);
      expect(closed.pop(row) == row.size() && closed.done() && open.pop(row) == row.size());
      world.broadcast(std::span(row).first(4), 0);
      ended = world.now();
      expect(open.done());
    });
    CHECK(ended < std::chrono::milliseconds(1));
  }
}

TEST_CASE("on the SCC, streams exchange rows about as fast as messages do") {
  Duration blocking{};
  Duration streamed{};
  simulate("scc", 2, [&](Team& world) {
    const int peer = 1 - world.rank();
    const Ints row = ascending(512);
    Ints got(row.size());
    auto out = world.open_send<int>(peer, {.count = 20 * row.size()});
    auto in = world.open_recv<int>(peer, {.count = 20 * row.size()});
    const auto time_of = [&](auto exchange) {
      const Duration start = world.now();
      for (int i = 0; i < 20; ++i) {
        exchange();
        world.compute(2000);
      }
      return world.now() - start;
    };
    blocking = time_of([&] { world.sendrecv(row, peer, got, peer); });
    streamed = time_of([&] {
      out.push(row);
      expect(in.pop(got) == got.size());
    });
  });
  CHECK(streamed < blocking * 1.1);
}

TEST_CASE("an element that is longer than a ring passes in parts") {
  using Long = std::array<std::uint8_t, 1'100'000>;
  CHECK_NOTHROW(simulate("wormhole", 2,
                         [](Team& world) {
                           const std::vector<std::uint8_t> bytes = pattern(2 * sizeof(Long), 1);
                           const std::span all(reinterpret_cast<const Long*>(bytes.data()), 2);
                           auto stream = world.open_broadcast<Long>(0, {.count = 2});
                           if (world.rank() == 0) return stream.push(all);
                           std::vector<Long> got(2);
                           expect(stream.pop(got) == 2 && std::ranges::equal(got, all));
                         },
                         {.set = {"memory.size=0"}}));
}

TEST_CASE("a writer may be done with a short stream before its readers begin") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    for (int round = 0; round < 20; ++round) {
      std::optional spread(world.open_broadcast<int>(0, {.count = 1}));
      if (world.rank() == 0) {
        spread->push(round);
        spread.reset();
      }
      world.barrier();
      if (world.rank() != 0) expect(spread->pop() == round);
    }
  }));
  CHECK_NOTHROW(simulate("scc", 2, [](Team& world) {
    world.open_send<int>(1 - world.rank(), {.count = 1}).push(world.rank());
    expect(world.open_recv<int>(1 - world.rank(), {.count = 1}).pop() == 1 - world.rank());
  }));
}

TEST_CASE("the rings of finished streams are given back") {
  // Were they kept, the two hundred would push this array up by megabytes.
  for (const auto& [chip, cores] : ring_machines) {
    CHECK_NOTHROW(simulate(chip, cores, [](Team& world) {
      const std::byte* const before = world.share<std::byte>(1 << 16).local().data();
      for (int round = 0; round < 200; ++round) {
        auto stream = world.open_broadcast<int>(0, {.count = 1});
        world.rank() == 0 ? stream.push(round) : expect(stream.pop() == round);
      }
      expect(world.share<std::byte>(1 << 16).local().data() - before < 200'000);
    }));
  }
}

TEST_CASE("a shared array gets the place of all finished rings, with no other stream opened") {
  for (const auto& [chip, cores] : ring_machines) {
    CHECK_NOTHROW(simulate(chip, cores, [](Team& world) {
      const std::byte* const before = world.share<std::byte>(1 << 16).local().data();
      {
        std::vector<Stream<int>> streams;
        streams.reserve(8);
        while (streams.size() < 8) streams.push_back(world.open_broadcast<int>(0, {.count = 1}));
        for (auto& stream : streams) world.rank() == 0 ? stream.push(7) : expect(stream.pop() == 7);
      }
      world.compute(10'000);  // The readers' last credits land.
      world.barrier();
      expect(world.share<std::byte>(1 << 16).local().data() == before);
    }));
  }
}

TEST_CASE("a writer that waits for something else goes on when its ring has room") {
  for (const auto& [chip, cores] : ring_machines) {
    for (const bool polls : {false, true}) {
      // The readers pop only while the root waits, and it has pushed a little more than a ring.
      CHECK_NOTHROW(simulate(chip, cores, [&](Team& world) {
        const Ints all = ascending(9000);
        auto stream = world.open_broadcast<int>(0, {.count = all.size(), .chunk = 4000});
        if (world.rank() == 0) {
          for (const int value : all) stream.push(value);
        }
        world.barrier();
        Ints got(all.size());
        if (world.rank() != 0) expect(stream.pop(got) == got.size() && got == all);
        Request met = world.async().barrier();
        while (polls && !met.test()) continue;
      }));
    }
  }
}

TEST_CASE("streams that are not in use slow no other") {
  const auto time_beside = [](int others) {
    Duration taken{};
    simulate("scc", 4, [&](Team& world) {
      std::vector<Stream<int>> idle;
      idle.reserve(static_cast<std::size_t>(others));
      for (int i = 0; i < others; ++i) idle.push_back(world.open_broadcast<int>(1));
      auto stream = world.open_broadcast<int>(0, {.count = 100, .chunk = 1});
      const Duration start = world.now();
      for (int i = 0; i < 100; ++i) world.rank() == 0 ? stream.push(i) : expect(stream.pop() == i);
      if (world.rank() == 3) taken = world.now() - start;
      for (Stream<int>& other : idle) world.rank() == 1 ? other.close() : expect(other.done());
    });
    return taken;
  };
  CHECK(time_beside(20) < time_beside(0) * 1.05);
}

TEST_CASE("a round of one short element takes one collective, and has the bits of any other") {
  Duration blocking{};
  Duration streamed{};
  simulate("mesh", 12, [&](Team& world) {
    const auto operand = [&](int i) { return 1.0 / (1 + i + (7 * world.rank())); };
    auto stream = world.open_allreduce<double>(sum, {.count = 50});
    std::vector<double> totals(50);
    const Duration start = world.now();
    for (int i = 0; i < 50; ++i)
      totals[i] = world.allreduce(operand(i), sum, {.fixed_order = true});
    const Duration middle = world.now();
    for (int i = 0; i < 50; ++i) {
      stream.push(operand(i));
      expect(stream.pop() == totals[i]);
    }
    blocking = middle - start;
    streamed = world.now() - middle;
  });
  CHECK(streamed < blocking * 1.4);
}

TEST_CASE("an offload engine works while its core computes") {
  const auto time_of = [](bool offload) {
    Duration taken{};
    run_job({.chip = "mesh", .mpb_bytes = 64U << 10U, .offload = offload}, 16, [&](Team& world) {
      Ints data(1000, 1);
      Request request = world.async().allreduce(data, sum);
      world.compute(1'000'000);
      const Duration computed = world.now();
      request.wait();
      expect(data == Ints(1000, 16));
      taken = std::max(taken, world.now() - computed);
    });
    return taken.count();
  };
  CHECK(time_of(true) * 5 < time_of(false));
}

}  // namespace
}  // namespace tilecast::tests

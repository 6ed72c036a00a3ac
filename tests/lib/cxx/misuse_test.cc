#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;
using Ints = std::vector<int>;

TEST_CASE("a misuse names the core, the call, its line and the values") {
  const std::string line = std::to_string(__LINE__ + 2);
  const std::string message = failure_of(3, [](Team& world) {
    if (world.rank() == 2) world.send(1, 3);
  });
  CHECK_THAT(message, Contains("core 2") && Contains("send") &&
                          Contains("misuse_test.cc:" + line) &&
                          Contains("destination 3 is outside the team's ranks, 0 to 2"));
}

TEST_CASE("collectives refuse wrong arguments") {
  Ints four(4);
  Ints five(5);
  const std::span all(five);
  const auto refusal = [](const Body& body) { return failure_of(2, body); };
  CHECK_THAT(refusal([&](Team& t) { t.broadcast(four, -1); }), Contains("root -1 is outside"));
  CHECK_THAT(refusal([&](Team& t) { t.allreduce(four, five, sum); }),
             Contains("output has 5 elements, but needs 4"));
  CHECK_THAT(refusal([&](Team& t) { t.allgather(four, five); }), Contains("but needs 8"));
  CHECK_THAT(refusal([&](Team& t) { t.alltoall(five); }), Contains("has 5 elements, but needs 4"));
  CHECK_THAT(refusal([&](Team& t) { t.allreduce(all.first(4), all.last(4), sum); }),
             Contains("overlap"));
  CHECK_THAT(refusal([&](Team& t) { t.allgather(all.subspan(1, 2), all.first(4)); }),
             Contains("overlap"));
  CHECK_THAT(refusal([&](Team& t) { t.barrier({.algorithm = "guess"}); }), Contains("guess"));
  CHECK_THAT(refusal([&](Team& t) { t.allgatherv(four, five, std::array<std::size_t, 1>{4}); }),
             Contains("1 counts for a team of 2"));
  CHECK_THAT(refusal([&](Team& t) {
               const std::array<std::size_t, 2> sent{2, 2};
               const std::array<std::size_t, 2> expected{2, 3};
               t.alltoallv(four, sent, five, expected);
             }),
             Contains("rank 1 sends 2 elements, but this core expects 3"));
}

TEST_CASE("an alltoallv names a block that only one end knows of, also if it does not block") {
  const Machine machine{.chip = "mesh", .offload = GENERATE(false, true)};
  const auto stray_block = [](Team& world) {
    std::array<std::size_t, 5> sent{};
    const std::array<std::size_t, 5> expected{};
    sent[1] = world.rank() == 3 ? 2 : 0;
    Ints none;
    world.async().alltoallv(none, expected, none, expected).wait();
    const Ints data(sent[1]);
    world.async().alltoallv(data, sent, none, expected).wait();
  };
  CHECK_THROWS_WITH(run_job(machine, 5, stray_block),
                    Contains("rank 3 sends 2 elements, but this core expects 0"));
}

TEST_CASE("counts and displacements must fit") {
  using Sizes = std::vector<std::size_t>;
  Ints two(2);
  Ints five(5);
  const Sizes counts{2, 2};
  const auto refusal = [](const Body& body) { return failure_of(2, body); };
  CHECK_THAT(refusal([&](Team& t) { t.scatterv(five, counts, Sizes{0, 4}, two, 0); }),
             Contains("block of rank 1 has 2 elements from element 4, but the input has 5"));
  CHECK_THAT(refusal([&](Team& t) { t.gatherv(two, five, counts, Sizes{2, 1}, 0); }),
             Contains("blocks of ranks 1 and 0 overlap in the output"));
  CHECK_THAT(refusal([&](Team& t) { t.gatherv(two, five, counts, {}, 0); }),
             Contains("0 displacements for a team of 2"));
  CHECK_THAT(refusal([&](Team& t) { t.gatherv(two, five, t.rank() == 0 ? Sizes() : counts, 0); }),
             Contains("0 counts for a team of 2"));
  CHECK_THAT(refusal([&](Team& t) {
               t.gatherv(two, std::span(five).first(4), t.rank() == 0 ? counts : Sizes(), 0);
             }),
             Contains("only the form with displacements"));
  const Sizes uneven{2, 3};
  CHECK_THAT(
      refusal([&](Team& t) {
        t.async().gatherv(two, five, t.rank() == 0 ? uneven : Sizes(), Sizes{0, 2}, 0).wait();
      }),
      Contains("block has 2 elements, but the root's count for it is 3"));
  CHECK_THAT(refusal([&](Team& t) {
               t.allgatherv(two, five, counts, Sizes{3, 0}, {.algorithm = "bruck"});
             }),
             Contains("takes no displacements"));
}

TEST_CASE("sizes that overflow are refused") {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  int one = 0;
  CHECK_THAT(failure_of(2, [&](Team& t) { t.broadcast(std::span(&one, most / 2), 0); }),
             Contains("more than a size can hold"));
  CHECK_THAT(failure_of(2, [&](Team& t) { (void)t.allocate<double>(most / 4); }),
             Contains("more than a size can hold"));
  CHECK_THAT(failure_of(2,
                        [&](Team& t) {
                          const std::array<std::size_t, 2> counts{most / 4, most / 4};
                          t.allgatherv(one, std::span(&one, 1), counts);
                        }),
             Contains("more than a size can hold"));
}

TEST_CASE("one-sided calls refuse wrong arguments") {
  const auto refusal = [](const std::function<void(Buffer<int>&)>& use) {
    return failure_of(2, [&](Team& world) {
      auto buffer = world.allocate<int>(8);
      if (world.rank() == 0) use(buffer);
    });
  };
  CHECK_THAT(refusal([](auto& b) { b.put(Ints(9), 1); }), Contains("9 elements of a target of 8"));
  CHECK_THAT(refusal([](auto& b) { b.get(Ints(9), 1); }), Contains("9 elements of a source of 8"));
  CHECK_THAT(refusal([](auto& b) { b.put(1, 2); }), Contains("rank 2 is outside"));
  CHECK_THAT(refusal([](auto& b) { (void)b.slice(7, 2); }), Contains("outside a slice of 8"));
  CHECK_THAT(refusal([](auto& b) { b.put(b.slice(2, 4), 0); }), Contains("overlap"));
  CHECK_THAT(refusal([](auto& b) { b.put(Ints(9), 1, {.blocks = 5, .target = 2}); }),
             Contains("9 elements of a target of 8"));
  CHECK_THAT(failure_of(2, [](Team& t) { (void)t.allocate<char>(9000); }),
             Contains("9000 bytes do not fit in the MPB"));
  CHECK_THAT(failure_of(2, [](Team& t) { (void)t.allocate<char>(64 << t.rank()); }),
             Contains("different sizes, from 64 to 128"));
}

TEST_CASE("lifetimes are checked") {
  CHECK_THAT(failure_of(2,
                        [](Team& world) {
                          std::optional<Team> team = world.split(0);
                          const Flag flag = team->flag();
                          team.reset();
                        }),
             Contains("destroyed before its buffers"));
  CHECK_THAT(failure_of(2,
                        [](Team& world) {
                          const auto buffer = world.allocate<int>(1);
                          if (world.rank() == 1) throw std::runtime_error("the real cause");
                          world.barrier();
                        }),
             Contains("the real cause"));
}

/// Leaves `handle` moved from, by construction or else by assignment, and calls `use` on it.
template <class Make, class Use>
void check_moved_from(const std::string& type, const std::string& call, Make make, Use use) {
  for (const bool assign : {false, true}) {
    CHECK_THAT(failure_of(2,
                          [&](Team& world) {
                            auto handle = make(world);
                            auto other = assign ? make(world) : std::move(handle);
                            if (assign)
                              other = std::move(handle);  // NOLINT(bugprone-use-after-move)
                            use(handle);                  // NOLINT(bugprone-use-after-move)
                          }),
               Contains(" in " + call) && Contains("the " + type + " has been moved from"));
  }
}

TEST_CASE("a handle that has been moved from says so") {
  const auto team = [](const std::string& call, const Body& use) {
    check_moved_from("Team", call, [](Team& world) { return world.split(0); }, use);
  };
  team("barrier", [](Team& t) { t.barrier(); });
  team("barrier", [](Team& t) { t.async().barrier().wait(); });
  team("rank", [](Team& t) { (void)t.rank(); });
  team("now", [](Team& t) { (void)t.now(); });
  team("send", [](Team& t) { t.send(1, 0); });
  team("split", [](Team& t) { (void)t.split(0); });
  team("allocate", [](Team& t) { (void)t.allocate<int>(1); });
  team("lock_of", [](Team& t) { (void)t.lock_of(0); });
  team("opening a stream", [](Team& t) { (void)t.open_broadcast<int>(0); });

  const auto buffer = [](const std::string& call, const std::function<void(Buffer<int>&)>& use) {
    check_moved_from("Buffer", call, [](Team& world) { return world.allocate<int>(8); }, use);
  };
  buffer("put", [](Buffer<int>& b) { b.put(1, 0); });
  buffer("get", [](Buffer<int>& b) { b.get(Ints(1), 0); });
  buffer("slice", [](Buffer<int>& b) { (void)b.slice(0, 0); });
  buffer("local", [](Buffer<int>& b) { (void)b.local(); });

  const auto flag = [](const std::string& call, const std::function<void(Flag&)>& use) {
    check_moved_from("Flag", call, [](Team& world) { return world.flag(); }, use);
  };
  flag("signal", [](Flag& f) { f.signal(0); });
  flag("Flag::wait", [](Flag& f) { f.wait(); });
  flag("Flag::test", [](Flag& f) { (void)f.test(); });

  const auto stream = [](const std::string& call, const std::function<void(Stream<int>&)>& use) {
    check_moved_from(
        "Stream", call, [](Team& world) { return world.open_allreduce<int>(sum); }, use);
  };
  stream("push", [](Stream<int>& s) { s.push(1); });
  stream("pop", [](Stream<int>& s) { (void)s.pop(); });
  stream("Stream::done", [](Stream<int>& s) { (void)s.done(); });
  stream("close", [](Stream<int>& s) { s.close(); });

  const auto grid = [](const std::string& call, const std::function<void(Grid<1>&)>& use) {
    check_moved_from("Grid", call, [](Team& world) { return Grid<1>(world); }, use);
  };
  grid("coordinates", [](Grid<1>& g) { (void)g.coordinates(); });
  grid("shift", [](Grid<1>& g) { (void)g.shift(0); });
}

TEST_CASE("handles can be swapped and assigned to again, and release all that they held") {
  REQUIRE_NOTHROW(run_everywhere(4, [](Team& world) {
    const std::size_t available = world.mpb_available();
    {
      Team pair = world.split(world.rank() / 2);
      Team all = world.split(0);
      std::swap(pair, all);
      expect(pair.allreduce(1, sum) == 4 && all.allreduce(1, sum) == 2);
      const Team taken = std::move(pair);
      pair = world.split(world.rank());
      expect(pair.size() == 1 && taken.size() == 4);

      std::vector<Buffer<int>> buffers;
      for (std::size_t count = 1; count <= 3; ++count)
        buffers.push_back(world.allocate<int>(count));
      const Slice<int> last = buffers.back();
      buffers.erase(buffers.begin());
      expect(buffers[0].size() == 2 && buffers[1].local().data() == last.local().data());
    }
    expect(world.mpb_available() == available);
  }));
}

TEST_CASE("what outlives its team says so, except a lock, which is its core's") {
  CHECK_THAT(failure_of(2,
                        [](Team& world) {
                          auto later = world.split(0).async();
                          const Team next = world.split(0);
                          later.barrier().wait();
                        }),
             Contains("the result of async() has outlived its Team"));
  CHECK_THAT(failure_of(2,
                        [](Team& world) {
                          const Slice<int> slice = world.split(0).allocate<int>(1).slice(0, 1);
                          slice.put(1, 0);
                        }),
             Contains("the Slice has outlived its Team"));
  CHECK_NOTHROW(run_everywhere(2, [](Team& world) {
    Lock lock = world.split(0).lock_of(1);
    // These take the private memory that the team had.
    std::vector<Request> barriers;
    for (int i = 0; i < 20; ++i) barriers.push_back(world.async().barrier());
    lock.lock();
    lock.unlock();
  }));
}

TEST_CASE("streams refuse misuse") {
  const auto refusal = [](StreamOptions options, const std::function<void(Stream<int>&)>& root,
                          const std::function<void(Stream<int>&)>& other) {
    return failure_of(2, [&](Team& world) {
      auto stream = world.open_broadcast<int>(0, options);
      (world.rank() == 0 ? root : other)(stream);
    });
  };
  const auto push_three = [](Stream<int>& stream) {
    for (int i = 0; i < 3; ++i) stream.push(i);
  };
  const auto pop_all = [](Stream<int>& stream) {
    while (!stream.done()) (void)stream.pop();
  };
  CHECK_THAT(refusal({.count = 2}, push_three, pop_all),
             Contains("takes 2 elements and has had 2"));
  CHECK_THAT(refusal({.count = 4}, push_three, pop_all), Contains("dropped after 3 of its 4"));
  CHECK_THAT(refusal({}, push_three, pop_all), Contains("without being closed"));
  CHECK_THAT(refusal({.count = 3}, push_three, [](auto& s) { (void)s.pop(); }),
             Contains("elements still to pop"));
  CHECK_THAT(refusal({.count = 3}, push_three, push_three), Contains("only pops"));
  CHECK_THAT(refusal(
                 {}, [](auto& s) { s.close(); }, [](auto& s) { (void)s.pop(); }),
             Contains("the stream has ended"));
  CHECK_THAT(failure_of(2,
                        [](Team& world) {
                          auto stream = world.open_reduce<int>(sum, 0);
                          if (world.rank() == 1) stream.push(1);
                          stream.close();
                        }),
             Contains("but another pushed more"));
  CHECK_THAT(failure_of(1, [](Team& world) { (void)world.open_allreduce<int>(sum).pop(); }),
             Contains("only this core could do"));
}

}  // namespace
}  // namespace tilecast::tests

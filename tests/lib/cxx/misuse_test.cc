#include <array>
#include <cstddef>
#include <limits>
#include <stdexcept>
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

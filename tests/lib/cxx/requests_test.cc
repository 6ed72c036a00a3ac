// Many requests, waits for several, probes, cancelling, and the null rank.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "base/memory/arena.hpp"
#include "tests/catch.hpp"
#include "tests/lib/cxx/jobs.hpp"

namespace tilecast::tests {
namespace {

using Catch::Contains;
using Ints = std::vector<int>;

Ints shuffled(int count) {
  Ints values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), 0);
  std::ranges::shuffle(values, std::mt19937());
  return values;
}

TEST_CASE("the arena's blocks never overlap, and all of it comes back") {
  std::vector<std::byte> memory(1 << 18);
  base::Arena arena(memory);
  std::mt19937 random;
  std::vector<std::span<std::byte>> blocks(200);
  const auto release = [&](std::span<std::byte>& block) {
    const std::byte mark{static_cast<unsigned char>(&block - blocks.data())};
    const bool intact = std::ranges::count(block, mark) == std::ssize(block);
    arena.release(std::exchange(block, {}).data());
    return intact;
  };
  bool intact = true;
  int refusals = 0;
  for (int step = 0; step < 5000; ++step) {
    const std::size_t index = random() % blocks.size();
    intact = release(blocks[index]) && intact;
    const std::size_t bytes = random() % (std::size_t{2} << random() % 14);
    auto* const first = static_cast<std::byte*>(arena.allocate(bytes));
    refusals += first == nullptr ? 1 : 0;
    if (first != nullptr) blocks[index] = {first, bytes};
    std::ranges::fill(blocks[index], std::byte{static_cast<unsigned char>(index)});
  }
  for (std::span<std::byte>& block : blocks) intact = release(block) && intact;
  CHECK(intact);
  CHECK((refusals > 0 && refusals < 1000));
  CHECK(arena.allocate(arena.capacity() - base::Arena::alignment) != nullptr);
  CHECK(arena.allocate(0) == nullptr);
}

TEST_CASE("a larger arena has room for more records, and the same buffers") {
  constexpr std::size_t usual = base::Arena::usual_bytes;
  const auto memory = std::make_unique_for_overwrite<std::byte[]>(2 * usual);
  base::Arena arena({memory.get(), 2 * usual});
  CHECK(arena.part(4) == base::Arena({memory.get(), usual}).capacity() / 4);
  auto* const first = static_cast<std::byte*>(arena.allocate(112));
  CHECK(reinterpret_cast<std::uintptr_t>(first) % base::Arena::alignment == 0);
  CHECK(arena.allocate(usual) == first + 128);
}

TEST_CASE("what an arena sets aside leaves no gap, and is not given out again") {
  std::vector<std::byte> memory(4096);
  base::Arena arena(memory);
  auto* const first = static_cast<std::byte*>(arena.allocate(48));
  auto* const aside = static_cast<std::byte*>(arena.set_aside(2000));
  CHECK(reinterpret_cast<std::uintptr_t>(aside) % base::Arena::alignment == 0);
  CHECK(aside + 2000 <= memory.data() + memory.size());
  CHECK(arena.allocate(48) == first + 64);
  while (void* const next = arena.allocate(48)) CHECK(static_cast<std::byte*>(next) + 48 <= aside);
  CHECK(arena.set_aside(1) == nullptr);
}

TEST_CASE("a receiver keeps 350,000 short messages that come early in 48 MiB") {
  CHECK_NOTHROW(run_job({}, 6, [](Team& world) {
    constexpr std::size_t each = 70'000;
    int word = world.rank();
    if (world.rank() > 0) {
      std::vector<Request> sends;
      while (sends.size() < each) sends.push_back(world.async().send(word, 0, {.tag = 1}));
      return world.send(word, 0, {.tag = 2});
    }
    for (int from = 1; from < 6; ++from) world.recv(word, from, {.tag = 2});
    for (std::size_t i = 0; i < 5 * each; ++i) {
      const int from = world.recv(word, any_rank, {.tag = 1}).from;
      expect(word == from);
    }
  }));
}

TEST_CASE("requests that wait_any has seen may outlive their job, and serve another") {
  std::array<std::vector<Request>, 2> kept;
  const Body body = [&kept](Team& world) {
    std::vector<Request>& requests = kept.at(static_cast<std::size_t>(world.rank()));
    const int own = world.rank();
    int got = -1;
    requests.resize(2);
    requests[0] = world.async().recv(got, 1 - own);
    requests[1] = world.async().send(own, 1 - own);
    while (wait_any(requests)) continue;
    expect(got == 1 - own);
  };
  CHECK_NOTHROW(run_job({.chip = "scc"}, 2, body));
  CHECK_NOTHROW(run_job({.chip = "scc"}, 2, body));
}

TEST_CASE("wait_any reports receives in the order in which they complete") {
  REQUIRE_NOTHROW(run_everywhere(2, [](Team& world) {
    const Ints order = shuffled(300);
    Ints got(order.size());
    std::vector<Request> requests;
    for (int tag = 0; world.rank() == 1 && tag < 300; ++tag) {
      requests.push_back(world.async().recv(got[tag], 0, {.tag = tag}));
    }
    int turn = 0;
    for (const int tag : order) {
      if (world.rank() == 0) {
        world.recv(turn, 1);
        world.send(tag + 1, 1, {.tag = tag});
      } else {
        world.send(turn, 0);
        expect(wait_any(requests) == tag && got[tag] == tag + 1 && requests[tag].wait().tag == tag);
      }
    }
    expect(!wait_any(requests));
  }));
}

TEST_CASE("wait_any and wait_all take every kind of request") {
  const Body body = [](Team& world) {
    const Shared<int> target = world.share<int>(1);
    const int one = 1;
    int total = 1;
    int got = 0;
    for (const bool all : {false, true}) {
      std::array requests = {Request(),
                             world.async().allreduce(std::span(&total, 1), sum),
                             world.async().recv(got, (world.rank() + 2) % 3),
                             world.async().send(one, (world.rank() + 1) % 3),
                             target.start_put(one, world.rank()),
                             world.async().recv(got, null_rank),
                             world.async().broadcast(std::span<int>(), 0)};
      Ints reported(requests.size());
      if (all) wait_all(requests);
      while (const std::optional<std::size_t> index = wait_any(requests)) ++reported[*index];
      expect(reported == (all ? Ints(7) : Ints{0, 1, 1, 1, 1, 1, 1}));
      expect(total == (all ? 9 : 3) && std::exchange(got, 0) == 1 && target.local()[0] == 1);
    }
  };
  REQUIRE_NOTHROW(run_everywhere(3, body));
  REQUIRE_NOTHROW(run_job({.chip = "mesh", .offload = true}, 3, body));
}

TEST_CASE("wait_any follows requests as they are moved, added and removed") {
  REQUIRE_NOTHROW(run_job({.chip = "scc"}, 2, [](Team& world) {
    constexpr int count = 400;
    if (world.rank() == 0) {
      for (int tag = 0; tag < count; ++tag) world.send(tag, 1, {.tag = tag});
      return;
    }
    std::mt19937 random;
    Ints got(count, -1);
    Ints tags;  // Of each request.
    std::vector<Request> requests;
    for (int next = 0; next < count || !requests.empty();) {
      while (next < count && (requests.empty() || random() % 5 < 3)) {
        requests.push_back(world.async().recv(got[next], 0, {.tag = next}));
        tags.push_back(next++);
      }
      const std::size_t other = random() % requests.size();
      std::swap(requests[other], requests.back());
      std::swap(tags[other], tags.back());
      // Some part of them that holds the oldest, whose message is sure to come.
      const std::size_t oldest = std::ranges::min_element(tags) - tags.begin();
      const std::size_t first = random() % 2 * (random() % (oldest + 1));
      const std::size_t end = requests.size() - random() % 2 * (random() % (tags.size() - oldest));
      const std::size_t index = first + *wait_any(std::span(requests).subspan(first, end - first));
      expect(index < end && got[tags[index]] == tags[index]);
      expect(requests[index].wait().tag == tags[index]);
      requests.erase(requests.begin() + index);
      tags.erase(tags.begin() + index);
    }
  }));
}

TEST_CASE("a server serves its clients in turn") {
  const auto serve = [](Team& world, bool new_array_each_time) {
    int more = 1;
    while (world.rank() != 0 && more != 0) {
      world.send(more, 0);
      world.recv(more, 0);
    }
    if (world.rank() != 0) return;
    std::array<int, 8> words{};
    std::array<int, 8> served{};
    std::vector<Request> requests(8);
    for (int client = 1; client < 8; ++client) {
      requests[client] = world.async().recv(words[client], client);
    }
    for (int count = 0; const std::optional<std::size_t> index = wait_any(requests); ++count) {
      const int client = static_cast<int>(*index);
      more = count < 700 ? 1 : 0;
      world.send(more, client);
      served[client] += more;
      if (more != 0) requests[client] = world.async().recv(words[client], client);
      if (new_array_each_time) {
        requests =
            std::vector(std::move_iterator(requests.begin()), std::move_iterator(requests.end()));
      }
    }
    expect(*std::min_element(served.begin() + 1, served.end()) >= 90);
  };
  for (const char* chip : {"scc", "wormhole"}) {
    CHECK_NOTHROW(run_job({.chip = chip}, 8, [&](Team& world) { serve(world, false); }));
    CHECK_NOTHROW(run_job({.chip = chip}, 8, [&](Team& world) { serve(world, true); }));
  }
}

TEST_CASE("a probe tells the length of a message, and leaves it") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    Team reversed = world.split(0, {.key = -world.rank()});
    expect(!reversed.try_probe(any_rank, {.tag = any_tag}));
    world.barrier();
    for (const std::size_t count : {0, 3, 20'000}) {
      if (reversed.rank() == 2) reversed.send(Ints(count, 7), 1, {.tag = 6});
      if (reversed.rank() != 1) continue;
      const Received found = reversed.probe<int>(any_rank, {.tag = any_tag});
      expect(found.from == 2 && found.tag == 6 && found.count == count);
      expect(!reversed.try_probe(2, {.tag = 5}) && !world.try_probe(any_rank, {.tag = 6}));
      expect(reversed.try_probe(2, {.tag = 6})->count == count * sizeof(int));
      Ints got(found.count);
      reversed.recv(got, found.from, {.tag = found.tag});
      expect(got == Ints(count, 7));
    }
  }));
  CHECK_THAT(
      failure_of(2, [](Team& world) { world.probe(1 - world.rank(), {.tag = 3}); }),
      Contains("core 0 waits in probe (") && Contains("core 1 to send a message with tag 3"));
}

TEST_CASE("a message is either cancelled or delivered") {
  REQUIRE_NOTHROW(run_everywhere(2, [](Team& world) {
    int word = 0;
    Request unmatched = world.async().recv(word, any_rank, {.tag = 9});
    expect(unmatched.cancel() && unmatched.test() && unmatched.wait().from == any_rank);
    expect(!unmatched.cancel() && !world.async().barrier().cancel());

    for (std::uint64_t round = 0; round < 20; ++round) {
      dawdle(world, round);
      if (world.rank() == 0) world.send(Ints(round * 100 + 1, 5), 1, {.tag = 9});
      if (world.rank() == 0) continue;
      Ints first(round * 100 + 1);
      Request request = world.async().recv(first, 0, {.tag = 9});
      const bool cancelled = request.cancel();
      expect(request.test() && first.back() == (cancelled ? 0 : 5));
      if (cancelled) world.recv(first, 0, {.tag = 9});
      expect(first == Ints(first.size(), 5));
    }

    const Ints sent(50'000, 3);
    std::vector<Request> sends;
    int left = 0;
    for (; world.rank() == 0 && left < 40; ++left) sends.push_back(world.async().send(sent, 1));
    if (world.rank() == 0 && sends.back().cancel()) --left;
    world.broadcast(left, 0);
    for (Ints got(sent.size()); world.rank() == 1 && left > 0; --left) world.recv(got, 0);
    wait_all(sends);
    world.barrier();
    expect(!world.try_probe(any_rank));
  }));
}

TEST_CASE("the null rank takes everything and gives nothing") {
  REQUIRE_NOTHROW(run_everywhere(3, [](Team& world) {
    const int own = world.rank() + 10;
    int got = -1;
    world.send(own, null_rank);
    for (const Received& none :
         {world.recv(got, null_rank), world.async().recv(got, null_rank).wait(),
          world.probe(null_rank), *world.try_probe(null_rank),
          world.sendrecv(own, null_rank, got, null_rank)}) {
      expect(none.from == null_rank && none.tag == any_tag && none.count == 0 && got == -1);
    }
    const int below = world.rank() == 0 ? null_rank : world.rank() - 1;
    const int above = world.rank() == 2 ? null_rank : world.rank() + 1;
    expect(world.sendrecv(own, above, got, below).from == below);
    expect(got == (world.rank() == 0 ? -1 : own - 1));

    const Shared<int> words = world.share<int>(1);
    Flag flag = world.flag();
    words.put(own, above);
    flag.signal(above);
    if (below != null_rank) flag.wait();
    expect(words.local()[0] == (world.rank() == 0 ? 0 : own - 1));
  }));
}

}  // namespace
}  // namespace tilecast::tests

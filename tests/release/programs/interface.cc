// Every call of docs/api.md that a team offers, checked against arithmetic. It needs two cores or
// more, and prints "passed".
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <limits>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <tilecast/tilecast.hpp>
#include <type_traits>
#include <utility>
#include <vector>

#include "expect.hpp"

namespace {

using tilecast::Request;
using tilecast::Team;
using Counts = std::vector<std::size_t>;

static_assert(std::is_same_v<tilecast::Duration::period, std::pico>);

std::size_t size_of(const Team& team) { return static_cast<std::size_t>(team.size()); }
int next(const Team& team) { return (team.rank() + 1) % team.size(); }
int previous(const Team& team) { return (team.rank() + team.size() - 1) % team.size(); }

/// The sum of `sequence(count, first + rank)` over the ranks below `ranks`.
Ints total(std::size_t count, int ranks, int first = 0) {
  return sequence(count, (ranks * first) + (ranks * (ranks - 1) / 2), ranks);
}

/// `finish(call)` completes a call of `calls`, which is a team or its `async()`.
template <class Calls, class Finish>
void vector_collectives(Team& team, Calls& calls, Finish finish, std::size_t count) {
  const int rank = team.rank();
  const int root = team.size() - 1;
  const Ints own = sequence(count, rank);
  const Ints sums = total(count, team.size());
  const Ints untouched(count, -1);
  finish([&] { return calls.barrier(); });

  Ints data = own;
  finish([&] { return calls.broadcast(data, root); });
  expect(data == sequence(count, root));

  data = untouched;
  finish([&] { return calls.reduce(own, data, tilecast::sum, root); });
  expect(rank != root || data == sums);
  data = own;
  finish([&] { return calls.reduce(data, tilecast::sum, root); });
  expect(data == (rank == root ? sums : own));

  data = untouched;
  finish([&] { return calls.allreduce(own, data, tilecast::sum); });
  expect(data == sums);
  data = own;
  finish([&] { return calls.allreduce(data, tilecast::sum); });
  expect(data == sums);
  data = own;
  finish([&] { return calls.allreduce(data, data, tilecast::sum); });
  expect(data == sums);

  data = untouched;
  finish([&] { return calls.scan(own, data, tilecast::sum); });
  expect(data == total(count, rank + 1));
  data = own;
  finish([&] { return calls.scan(data, tilecast::sum); });
  expect(data == total(count, rank + 1));

  data = untouched;
  finish([&] { return calls.exclusive_scan(own, data, tilecast::sum); });
  expect(data == (rank == 0 ? untouched : total(count, rank)));
  data = own;
  finish([&] { return calls.exclusive_scan(data, tilecast::sum); });
  expect(data == (rank == 0 ? own : total(count, rank)));
}

template <class Calls, class Finish>
void block_collectives(Team& team, Calls& calls, Finish finish, std::size_t count) {
  const int rank = team.rank();
  const int root = team.size() / 2;
  const int first = rank * static_cast<int>(count);
  const Ints all = sequence(count * size_of(team), 0);
  const Ints own = sequence(count, first);
  const Ints all_at_root = rank == root ? all : Ints();

  Ints block(count, -1);
  finish([&] { return calls.scatter(all_at_root, block, root); });
  expect(block == own);
  Ints blocks(all_at_root.size(), -1);
  finish([&] { return calls.gather(own, blocks, root); });
  expect(blocks == all_at_root);

  blocks.assign(all.size(), -1);
  finish([&] { return calls.allgather(own, blocks); });
  expect(blocks == all);
  const std::span<int> own_block(blocks.data() + first, count);
  for (const bool two_sides : {false, true}) {
    std::ranges::fill(blocks, -1);
    std::ranges::copy(own, own_block.begin());
    finish(
        [&] { return two_sides ? calls.allgather(own_block, blocks) : calls.allgather(blocks); });
    expect(blocks == all);
  }

  const Ints addends = sequence(all.size(), rank);
  finish([&] { return calls.reduce_scatter(addends, block, tilecast::sum); });
  expect(block == total(count, team.size(), first));

  // Element i of core r is r * all.size() + i.
  Ints sent = sequence(all.size(), rank * static_cast<int>(all.size()));
  Ints transposed;
  for (int from = 0; from < team.size(); ++from) {
    append(transposed, sequence(count, (from * static_cast<int>(all.size())) + first));
  }
  finish([&] { return calls.alltoall(sent, blocks); });
  expect(blocks == transposed);
  finish([&] { return calls.alltoall(sent); });
  expect(sent == transposed);
}

/// Rank r has 5r elements, so rank 0 has none.
template <class Calls, class Finish>
void uneven_collectives(Team& team, Calls& calls, Finish finish) {
  Counts counts;
  for (std::size_t rank = 0; rank < size_of(team); ++rank) counts.push_back(5 * rank);
  const int rank = team.rank();
  const int root = team.size() - 1;
  const Ints all = sequence(std::reduce(counts.begin(), counts.end()), 0);
  const Ints own = sequence(counts[static_cast<std::size_t>(rank)], 5 * rank * (rank - 1) / 2);

  Ints block(own.size(), -1);
  finish([&] { return calls.scatterv(all, counts, block, root); });
  expect(block == own);
  Ints blocks(all.size(), -1);
  finish([&] { return calls.gatherv(own, blocks, counts, root); });
  expect(rank != root || blocks == all);
  std::ranges::fill(blocks, -1);
  finish([&] { return calls.allgatherv(own, blocks, counts); });
  expect(blocks == all);
}

template <class Calls, class Finish>
void collectives(Team& team, Calls& calls, Finish finish) {
  // 3,000 elements are more than the SCC's MPB holds.
  for (const std::size_t count : {0U, 1U, 3000U}) vector_collectives(team, calls, finish, count);
  for (const std::size_t count : {1U, 333U}) block_collectives(team, calls, finish, count);
  uneven_collectives(team, calls, finish);
}

void blocking_collectives(Team& team) {
  collectives(team, team, [](auto call) { call(); });

  const int rank = team.rank();
  const int size = team.size();
  expect(team.allreduce(rank + 1, tilecast::sum) == size * (size + 1) / 2);
  expect(team.reduce(rank + 1, tilecast::max, 0) == (rank == 0 ? size : rank + 1));
  expect(team.scan(2, tilecast::sum) == 2 * (rank + 1));

  // Rank a sends a + 2b elements to rank b.
  Counts in_counts, out_counts;
  Ints in, expected;
  for (int peer = 0; peer < size; ++peer) {
    in_counts.push_back(static_cast<std::size_t>(rank + (2 * peer)));
    out_counts.push_back(static_cast<std::size_t>(peer + (2 * rank)));
    append(in, sequence(in_counts.back(), (1000 * rank) + peer));
    append(expected, sequence(out_counts.back(), (1000 * peer) + rank));
  }
  Ints out(expected.size());
  team.alltoallv(in, in_counts, out, out_counts);
  expect(out == expected);
}

void non_blocking_collectives(Team& world) {
  auto calls = world.async();
  collectives(world, calls, [](auto call) { call().wait(); });

  // Collectives run in order, so the first is complete when the second is.
  Ints data = sequence(500, world.rank());
  Ints other = data;
  Request first = world.async().broadcast(data, 1);
  Request second;
  second = world.async().allreduce(other, tilecast::max);
  while (!second.test()) continue;
  expect(first.test() && data == sequence(500, 1) && other == sequence(500, world.size() - 1));
  {
    const Request waits_when_destroyed = world.async().allreduce(data, tilecast::sum);
  }
  expect(data == sequence(500, world.size(), world.size()));
}

void kinds_of_data(Team& world) {
  struct Particle {
    double mass;
    char kind;
  };
  const bool root = world.rank() == 0;
  Particle object = root ? Particle{2.5, 'e'} : Particle{};
  std::array<short, 2> array = {root ? short{7} : short{0}, root ? short{8} : short{0}};
  Ints vector = sequence(4, 10 * world.rank());
  world.broadcast(object, 0);
  world.broadcast(array, 0);
  world.broadcast(std::span(vector).first(2), 0);
  expect(object.mass == 2.5 && object.kind == 'e' && array[0] == 7 && array[1] == 8);
  expect(vector[1] == 1 && vector[2] == (10 * world.rank()) + 2);
}

void barrier_waits_for_all(Team& world) {
  auto arrived = world.flag();
  if (world.rank() == 1) {
    world.compute(100'000);
    arrived.signal(0);
  }
  world.barrier();
  expect(arrived.test() == (world.rank() == 0));
}

template <class T, class Value, class Op, class Serial>
void expect_reduction(Team& world, Value value, const Op& op, Serial serial) {
  auto expected = static_cast<T>(value(0));
  for (int rank = 1; rank < world.size(); ++rank) {
    expected = static_cast<T>(serial(expected, static_cast<T>(value(rank))));
  }
  expect(world.allreduce(static_cast<T>(value(world.rank())), op) == expected);
}

template <class T>
void arithmetic_operators(Team& world) {
  const auto value = [](int rank) { return rank < 3 ? 3 - (rank * rank) + rank : 1; };
  expect_reduction<T>(world, value, tilecast::sum, std::plus());
  expect_reduction<T>(world, value, tilecast::prod, std::multiplies());
  const auto signs = [](int rank) { return rank % 2 == 0 ? rank + 2 : -rank; };
  expect_reduction<T>(world, signs, tilecast::min, [](T a, T b) { return std::min(a, b); });
  expect_reduction<T>(world, signs, tilecast::max, [](T a, T b) { return std::max(a, b); });
}

template <class T>
void bit_operators(Team& world) {
  const auto bits = [](int rank) { return 0x40 | ((rank * 5) + 3); };
  expect_reduction<T>(world, bits, tilecast::bit_and, std::bit_and());
  expect_reduction<T>(world, bits, tilecast::bit_or, std::bit_or());
  expect_reduction<T>(world, bits, tilecast::bit_xor, std::bit_xor());
  for (const int zero_at : {-1, 1}) {
    const auto truth = [zero_at](int rank) { return rank == zero_at ? 0 : rank + 2; };
    expect_reduction<T>(world, truth, tilecast::logical_and, std::logical_and());
    expect_reduction<T>(world, truth, tilecast::logical_or, std::logical_or());
    expect_reduction<T>(world, truth, tilecast::logical_xor, [](T a, T b) { return !a != !b; });
  }
}

int larger(int a, int b) { return std::max(a, b); }

void operators(Team& world) {
  arithmetic_operators<std::int8_t>(world);
  arithmetic_operators<std::uint16_t>(world);
  arithmetic_operators<std::int64_t>(world);
  arithmetic_operators<float>(world);
  arithmetic_operators<double>(world);
  bit_operators<std::uint32_t>(world);
  bit_operators<bool>(world);

  const int rank = world.rank();
  const int last = world.size() - 1;
  constexpr int most = std::numeric_limits<int>::max();
  expect(world.allreduce(rank == 0 ? most : int{rank == 1}, tilecast::sum) == -most - 1);
  const double nan_at_1 = rank == 1 ? std::numeric_limits<double>::quiet_NaN() : rank;
  expect(std::isnan(world.allreduce(nan_at_1, tilecast::min)));
  expect(std::isnan(world.allreduce(nan_at_1, tilecast::max)));
  expect(std::signbit(world.allreduce(rank == 1 ? -0.0 : 0.0, tilecast::min)));
  expect(!std::signbit(world.allreduce(rank == 1 ? 0.0 : -0.0, tilecast::max)));

  // Indices fall as ranks rise, so a tie goes to the highest rank.
  using Located = tilecast::Located<double>;
  const Located own{rank % 2 == 0 ? 1.0 : 2.0, 100 - rank};
  const Located least = world.allreduce(own, tilecast::min_loc);
  expect(least.value == 1.0 && least.index == 100 - (last / 2 * 2));
  expect(world.allreduce(own, tilecast::max_loc) == Located{2.0, 100 - ((last - 1) | 1)});

  struct Range {
    int first;
    int last;
  };
  const auto join = [](Range a, Range b) {
    return a.last + 1 == b.first ? Range{a.first, b.last} : Range{-9, -9};
  };
  const Range joined = world.allreduce(Range{rank, rank}, join);
  expect(joined.first == 0 && joined.last == last);
  expect(world.scan(Range{rank, rank}, join).last == rank);
  expect(world.allreduce(rank, larger) == last);
  const int modulus = world.size() + 1;
  const auto add = tilecast::commutative([modulus](int a, int b) { return (a + b) % modulus; });
  expect(world.allreduce(rank, add) == last * (last + 1) / 2 % modulus);
}

void options(Team& world) {
  // Magnitudes differ so much that another order of additions rounds differently.
  const auto addend = [](std::size_t rank, std::size_t i) {
    return (rank % 2 == 0 ? 1e8 : -1e8 / 3) / static_cast<double>((rank * rank * rank) + i + 1);
  };
  std::vector<double> own, expected;
  for (std::size_t i = 0; i < 64; ++i) {
    std::vector<double> parts;
    for (std::size_t rank = 0; rank < size_of(world); ++rank) parts.push_back(addend(rank, i));
    own.push_back(parts[static_cast<std::size_t>(world.rank())]);
    for (std::size_t step = 1; step < parts.size(); step *= 2) {
      for (std::size_t at = 0; at + step < parts.size(); at += 2 * step)
        parts[at] += parts[at + step];
    }
    expected.push_back(parts[0]);
  }
  std::vector<double> sums(own.size());
  world.allreduce(own, sums, tilecast::sum, {.fixed_order = true});
  expect(sums == expected);

  world.allreduce(own, sums, tilecast::sum);
  std::vector<double> at_core_0 = sums;
  world.broadcast(at_core_0, 0);
  expect(sums == at_core_0);

  for (const char* spec : {"auto", "oc:k=7", "binomial", "tree:k=2,chunk=96"}) {
    Ints data = sequence(300, world.rank());
    world.broadcast(data, 1, tilecast::Options{.algorithm = spec});
    expect(data == sequence(300, 1));
  }
}

void teams(Team& world) {
  const int rank = world.rank();
  const std::size_t available = world.mpb_available();
  {
    Team half = world.split(rank % 2);
    expect(half.rank() == rank / 2 && half.size() == (world.size() + 1 - (rank % 2)) / 2);
    expect(world.mpb_available() < available);
    blocking_collectives(half);
  }
  expect(world.mpb_available() == available);
  {
    Team made = world.split(0, tilecast::SplitOptions{.key = -rank, .mpb_bytes = 1024});
    Team reversed = std::move(made);
    expect(reversed.rank() == world.size() - 1 - rank && reversed.mpb_available() <= 1024);
    expect(reversed.tile(0) == world.tile(world.size() - 1));

    // Different teams need no order.
    int a = rank, b = rank;
    Request of_world, of_reversed;
    if (rank % 2 == 0) of_world = world.async().broadcast(a, 0);
    of_reversed = reversed.async().broadcast(b, 0);
    if (rank % 2 != 0) of_world = world.async().broadcast(a, 0);
    of_world.wait();
    of_reversed.wait();
    expect(a == 0 && b == world.size() - 1);
  }
  const tilecast::Tile here = world.tile();
  int in_row = 0, in_column = 0;
  for (int other = 0; other < world.size(); ++other) {
    in_row += world.tile(other).y == here.y ? other + 1 : 0;
    in_column += world.tile(other).x == here.x ? other + 1 : 0;
  }
  expect(here == world.tile(rank));
  expect(world.row().allreduce(rank + 1, tilecast::sum) == in_row);
  expect(world.column().allreduce(rank + 1, tilecast::sum) == in_column);

  const tilecast::Duration before = world.now();
  world.barrier();
  expect(world.now() > before);
}

void messages(Team& world) {
  const int rank = world.rank();
  for (const std::size_t count : {0U, 1U, 6U, 7U, 11U, 5000U}) {
    Ints got(count, -1);
    const tilecast::Received what =
        world.sendrecv(sequence(count, rank), next(world), got, previous(world));
    expect(got == sequence(count, previous(world)));
    expect(what.from == previous(world) && what.tag == 0 && what.count == count);
  }

  if (rank != 0) world.send(sequence(static_cast<std::size_t>(rank), 7), 0, {.tag = 10 + rank});
  int senders = 0;
  for (int left = world.size() - 1; rank == 0 && left > 0; --left) {
    Ints got(size_of(world), -1);
    const tilecast::Received what = world.recv(
        got, tilecast::any_rank, tilecast::MessageOptions{.tag = tilecast::any_tag, .up_to = true});
    expect(what.tag == 10 + what.from && std::cmp_equal(what.count, what.from));
    expect(got[what.count - 1] == 6 + what.from && got[what.count] == -1);
    senders += what.from;
  }
  expect(rank != 0 || 2 * senders == world.size() * (world.size() - 1));
  world.barrier();

  // A tag selects a message, and messages of one tag match in order.
  const std::array sent = {rank, 100 + rank, 200 + rank};
  std::array<int, 3> got{};
  Request last = world.async().recv(got[2], previous(world), {.tag = 2});
  expect(!last.test());
  world.barrier();
  const std::array sends = {world.async().send(sent[0], next(world), {.tag = 1}),
                            world.async().send(sent[1], next(world), {.tag = 1}),
                            world.async().send(sent[2], next(world), {.tag = 2})};
  expect(last.wait().from == previous(world));
  world.recv(got[0], previous(world), {.tag = 1});
  world.recv(got[1], previous(world), {.tag = 1});
  expect(got == std::array{previous(world), 100 + previous(world), 200 + previous(world)});
}

void puts_and_gets(Team& world) {
  const int own = 100 * world.rank();
  const int left = 100 * previous(world);
  tilecast::Buffer<int> buffer = world.allocate<int>(64);
  tilecast::Flag full = world.flag();
  const tilecast::Slice<int> low = buffer.slice(0, 32), high = buffer.slice(32, 32);
  expect(buffer.size() == 64 && high.size() == 32 && !full.test());
  world.barrier();

  Ints got(32);
  low.put(sequence(32, own), next(world));
  full.signal(next(world));
  full.signal(next(world));
  full.wait();
  while (!full.test()) continue;
  expect(!full.test());
  buffer.get(got, world.rank());
  expect(got == sequence(32, left));
  world.barrier();

  high.put(low, previous(world));
  world.barrier();
  high.get(got, world.rank());
  expect(got == sequence(32, own));
  high.get(low, next(world));
  expect(std::ranges::equal(low.local(), sequence(32, 100 * next(world))));
  world.barrier();

  std::ranges::fill(buffer.local(), -1);
  world.barrier();
  buffer.put(sequence(8, own), next(world), {.blocks = 3, .length = 2, .source = 3, .target = 4});
  world.barrier();
  const Ints spread = {left, left + 1, -1, -1, left + 3, left + 4, -1, -1, left + 6, left + 7, -1};
  expect(std::ranges::equal(buffer.local().first(spread.size()), spread));
  Ints column(3);
  buffer.get(column, next(world),
             tilecast::Strides{.blocks = 3, .length = 1, .source = 4, .target = 1});
  expect(column == sequence(3, own, 3));
  world.barrier();

  const Ints sent = sequence(32, own + 1);
  high.start_put(sent, next(world)).wait();
  high.start_get(got, next(world)).wait();
  expect(got == sent);
}

void allocation(Team& world) {
  const std::size_t available = world.mpb_available();
  expect(!world.try_allocate<char>(available + 1));
  expect(world.try_flag().has_value());
  {
    const std::optional<tilecast::Buffer<char>> all = world.try_allocate<char>(available);
    expect(all && all->size() == available && world.mpb_available() == 0 && !world.try_flag());
    Ints data = sequence(100, world.rank());
    world.allreduce(data, tilecast::sum);
    expect(data == total(100, world.size()));
  }
  expect(world.mpb_available() == available);

  try {
    const auto released_at_the_next_collective = world.allocate<char>(available);
    throw std::range_error("");
  } catch (const std::range_error&) {
    world.barrier();
  }
  expect(world.mpb_available() == available);
}

void locks(Team& world) {
  auto counter = world.allocate<int>(1);
  tilecast::Lock lock = world.lock_of(1);
  int value = 0;
  counter.put(value, world.rank());
  world.barrier();
  for (int round = 0; round < 5; ++round) {
    const std::scoped_lock held(lock);
    counter.get(value, 0);
    counter.put(value + 1, 0);
  }
  world.barrier();
  counter.get(value, 0);
  expect(value == 5 * world.size());

  if (world.rank() == 0) expect(lock.try_lock());
  world.barrier();
  if (world.rank() != 0) expect(!lock.try_lock());
  world.barrier();
  if (world.rank() == 0) lock.unlock();
}

void point_to_point_streams(Team& world) {
  if (world.rank() == 0) {
    auto counted = world.open_send<int>(1, {.count = 2, .tag = 1});
    auto open = world.open_send<int>(1, {.count = tilecast::until_closed, .chunk = 64, .tag = 2});
    counted.push(7);
    counted.flush();
    int answer = 0;
    world.recv(answer, 1);
    counted.push(answer);
    open.push(sequence(1000, 0));
    open.close();
  } else if (world.rank() == 1) {
    auto open = world.open_recv<int>(0, tilecast::StreamOptions{.chunk = 64, .tag = 2});
    tilecast::Stream<int> counted = world.open_recv<int>(0, {.count = 2, .tag = 1});
    world.send(counted.pop() + 1, 0);
    expect(counted.pop() == 8 && counted.done() && !open.done());
    Ints got(600);
    expect(open.pop(got) == 600 && got == sequence(600, 0));
    expect(open.pop(got) == 400 && got[399] == 999 && open.done());
  }
}

void collective_streams(Team& world) {
  constexpr int count = 50;
  constexpr tilecast::StreamOptions options = {.count = count, .chunk = 8, .mpb_bytes = 512};
  const int rank = world.rank();
  const int size = world.size();
  const int root = 1;
  {
    auto stream = world.open_broadcast<int>(root);
    Ints got;
    if (rank == root) {
      stream.push(sequence(3000, 5));
      stream.close();
    } else {
      for (const int value : stream) got.push_back(value);
      expect(got == sequence(3000, 5));
    }
  }
  auto reduce = world.open_reduce<int>(tilecast::max, root, options);
  auto allreduce = world.open_allreduce<int>(tilecast::sum, options);
  auto scatter = world.open_scatter<int>(root, options);
  auto gather = world.open_gather<int>(root, options);
  auto allgather = world.open_allgather<int>(options);
  Ints row(size_of(world));
  for (int i = 0; i < count; ++i) {
    reduce.push(rank + i);
    if (rank == root) expect(reduce.pop() == size - 1 + i);
    allreduce.push(rank + i);
    expect(allreduce.pop() == total(1, size, i)[0]);
    if (rank == root) scatter.push(sequence(row.size(), i));
    expect(scatter.pop() == rank + i);
    gather.push(rank + i);
    if (rank == root) expect(gather.pop(row) == row.size() && row == sequence(row.size(), i));
    allgather.push(rank - i);
    expect(allgather.pop(row) == row.size() && row == sequence(row.size(), -i));
  }
}

}  // namespace

int main() {
  return tilecast::run([](Team& world) {
    for (const auto part :
         {blocking_collectives, non_blocking_collectives, kinds_of_data, barrier_waits_for_all,
          operators, options, teams, messages, puts_and_gets, allocation, locks,
          point_to_point_streams, collective_streams}) {
      part(world);
      world.barrier();
    }
    if (world.rank() == 0) std::puts("passed");
  });
}

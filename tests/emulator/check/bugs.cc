// Small programs for 4 cores, each with one fault that its twin lacks: `bugs NAME buggy|fixed`.
// The report must cite each line of the function that is marked `cited`.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <vector>

#include "tilecast/tilecast.hpp"

namespace {

using tilecast::Request;
using tilecast::Team;
using Block = std::array<int, 8>;

constexpr Block ones{1, 1, 1, 1, 1, 1, 1, 1};
/// Long enough for another core to have finished, so that only the checker can see the fault.
constexpr std::uint64_t a_while = 100'000;

void get_after_put_by_luck(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(8);  // cited
  auto full = world.flag();
  Block block{};
  if (world.rank() == 0) {
    inbox.put(ones, 1);  // cited
    full.signal(1);
  } else if (world.rank() == 1) {
    buggy ? world.compute(a_while) : full.wait();
    inbox.get(block, 1);  // cited
  }
}

void remote_get_without_a_wait(Team& world, bool buggy) {
  auto data = world.share<int>(8);  // cited
  auto ready = world.share<int>(1);
  Block block{};
  if (world.rank() == 0) {
    data.put(ones, 1);  // cited
    ready.put(1, 1);
  } else if (world.rank() == 1) {
    world.compute(a_while);
    if (!buggy) ready.wait_until(0, [](int seen) { return seen == 1; });
    data.get(block, 1);  // cited
  }
}

void put_among_atomics(Team& world, bool buggy) {
  auto count = world.share<long>(1);
  if (world.rank() == 1) count.fetch_add(0, 1, 0);   // cited
  if (world.rank() == 2 && buggy) count.put(5L, 0);  // cited
  if (world.rank() == 2 && !buggy) count.exchange(0, 5, 0);
}

void remote_store_without_a_barrier(Team& world, bool buggy) {
  auto data = world.share<int>(8);
  data.local()[3] = 1;
  if (!buggy) world.barrier();
  Block block{};
  world.compute(a_while);
  if (world.rank() == 0) data.get(block, 1);  // cited
}

void remote_put_without_quiet(Team& world, bool buggy) {
  auto data = world.share<int>(8);
  auto ready = world.share<int>(1);
  Block block{};
  if (world.rank() == 0) {
    const Request put = data.start_put(ones, 1);  // cited
    if (!buggy) world.quiet();
    ready.put(1, 1);
    world.compute(a_while);
  } else if (world.rank() == 1) {
    ready.wait_until(0, [](int seen) { return seen == 1; });
    data.get(block, 1);  // cited
  }
}

void slice_of_a_destroyed_array(Team& world, bool buggy) {
  std::optional data = world.share<int>(8);
  const tilecast::Slice<int> slice = data->slice(0, 8);
  if (buggy) data.reset();
  if (world.rank() == 0) slice.put(ones, 0);  // cited
}

void get_before_put(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(8);
  auto full = world.flag();
  Block block{};
  if (world.rank() == 0) {
    world.compute(a_while);
    inbox.put(ones, 1);  // cited
    full.signal(1);
  } else if (world.rank() == 1) {
    if (!buggy) full.wait();
    inbox.get(block, 1);  // cited
  }
}

void slot_overwritten(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(8);
  auto full = world.flag();
  auto empty = world.flag();
  Block block{};
  for (int round = 0; round < 2; ++round) {
    if (world.rank() == 0) {
      inbox.put(ones, 1);  // cited
      full.signal(1);
      buggy ? world.compute(a_while) : empty.wait();
    } else if (world.rank() == 1) {
      full.wait();
      inbox.get(block, 1);  // cited
      empty.signal(0);
    }
  }
}

void one_wait_for_two_signals(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(16);
  auto full = world.flag();
  std::array<int, 16> both{};
  if (world.rank() == 0) {
    inbox.put(ones, 1);
    full.signal(1);
    inbox.slice(8, 8).put(ones, 1);  // cited
    full.signal(1);
  } else if (world.rank() == 1) {
    world.compute(a_while);
    full.wait();
    while (!buggy && !full.test()) {
    }
    inbox.get(both, 1);  // cited
  }
}

void two_writers_of_a_flag(Team& world, bool buggy) {
  auto count = world.flag();
  if (world.rank() == 1) count.signal(0);  // cited
  buggy ? world.compute(a_while) : world.barrier();
  if (world.rank() == 2) count.signal(0);  // cited
  for (int signals = 0; world.rank() == 0 && signals < 2; ++signals) count.wait();
}

/// The twin's cores share a line, but no byte.
void two_puts_to_one_place(Team& world, bool buggy) {
  auto table = world.allocate<int>(4);
  table.slice(buggy ? 0 : static_cast<std::size_t>(world.rank()), 1).put(world.rank(), 0);  // cited
}

/// No flag comes between these accesses, so the twin also needs each drain and invalidation.
void wrong_lock(Team& world, bool buggy) {
  auto counter = world.allocate<int>(1);
  counter.put(0, world.rank());
  world.barrier();
  auto lock = world.lock_of(buggy ? world.rank() : 0);
  int count = 0;
  for (int round = 0; round < 3; ++round) {
    lock.lock();
    counter.get(count, 0);
    counter.put(count + 1, 0);  // cited
    lock.unlock();
  }
  world.barrier();
  counter.get(count, 0);
  if (count != 3 * world.size()) std::abort();
}

void wrong_lock_for_started_moves(Team& world, bool buggy) {
  auto counter = world.allocate<int>(1);
  counter.put(0, world.rank());
  world.barrier();
  auto lock = world.lock_of(buggy ? world.rank() : 0);
  int count = 0;
  lock.lock();
  counter.start_get(count, 0).wait();
  counter.start_put(++count, 0).wait();  // cited
  lock.unlock();
}

/// The twin stores on both sides of the other core's byte.
void store_beside_a_put(Team& world, bool buggy) {
  auto bytes = world.allocate<char>(3);  // cited
  bytes.put(std::array<char, 3>{}, world.rank());
  world.barrier();
  if (world.rank() == 0) bytes.slice(1, 1).put('x', 1);  // cited
  if (world.rank() == 1) bytes.local()[0] = bytes.local()[buggy ? 1 : 2] = 'y';
}

void store_after_signal(Team& world, bool buggy) {
  auto outbox = world.allocate<int>(8);
  auto full = world.flag();
  Block block{};
  if (world.rank() == 0) {
    for (int& element : outbox.local()) element = 0;
    full.signal(1);  // cited
    if (buggy) outbox.local()[3] = 1;
  } else if (world.rank() == 1) {
    full.wait();
    outbox.get(block, 0);  // cited
  }
}

void put_not_awaited(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(8);
  Block block{};
  if (world.rank() == 0) {
    Request put = inbox.start_put(ones, 1);  // cited
    if (!buggy) put.wait();
    world.send(1, 1);
    world.compute(a_while);
  } else if (world.rank() == 1) {
    world.recv(block[0], 0);
    inbox.get(block, 1);  // cited
  }
}

void unwritten_lines(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(32);  // cited
  std::array<int, 32> all{};
  buggy ? inbox.put(ones, world.rank()) : inbox.put(all, world.rank());
  world.barrier();
  if (world.rank() == 0) inbox.get(all, 1);  // cited
}

void put_after_free(Team& world, bool buggy) {
  std::optional buffer = world.allocate<int>(8);  // cited
  const tilecast::Slice<int> slice = buffer->slice(0, 8);
  if (buggy) buffer.reset();
  if (world.rank() == 0) slice.put(ones, 1);  // cited
}

void store_after_free(Team& world, bool buggy) {
  std::optional buffer = world.allocate<int>(8);  // cited
  const std::span<int> elements = buffer->local();
  if (buggy) buffer.reset();
  if (world.rank() == 2) elements[0] = 7;
}

void allocations_differ(Team& world, bool buggy) {
  auto buffer = world.allocate<int>(buggy && world.rank() == 3 ? 16 : 8);  // cited
}

void releases_differ(Team& world, bool buggy) {
  std::optional first = world.allocate<int>(8);   // cited
  std::optional second = world.allocate<int>(8);  // cited
  (buggy && world.rank() == 3 ? second : first).reset();
}

void buffer_reused_by_a_call(Team& world, bool buggy) {
  Block block{};
  if (world.rank() == 0) world.send(ones, 1);
  Request receive;
  if (world.rank() == 1) receive = world.async().recv(block, 0);  // cited
  if (!buggy) receive.wait();
  world.allreduce(block, tilecast::sum);  // cited
}

/// The twin reads one buffer in two requests at once.
void buffer_reused_by_a_request(Team& world, bool buggy) {
  Block block{};
  Block other{};
  const Request first = world.async().broadcast(block, 0);  // cited
  const Request second =
      world.async().broadcast(buggy || world.rank() == 0 ? block : other, 0);  // cited
}

void buffer_changed(Team& world, bool buggy) {
  Block block{};
  if (world.rank() == 0) {
    Request send = world.async().send(block, 1);  // cited
    if (buggy) block[5] = 1;
    send.wait();  // cited
    block[5] = 2;
  } else if (world.rank() == 1) {
    world.recv(block, 0);
  }
}

void result_changed(Team& world, bool buggy) {
  std::vector<int> sums(3000);
  Request request = world.async().allreduce(sums, tilecast::sum);  // cited
  world.compute(a_while);
  if (!buggy) request.wait();
  if (world.rank() == 2) sums.back() = 1;
}

void kinds_differ(Team& world, bool buggy) {
  Block block{};
  if (buggy && world.rank() == 2) {
    world.barrier();  // cited
  } else {
    world.allreduce(block, tilecast::sum);  // cited
  }
}

void roots_differ(Team& world, bool buggy) {
  Team half = world.split(world.rank() / 2);
  Block block{};
  half.broadcast(block, buggy && world.rank() == 3 ? 0 : world.rank() / 2);  // cited
}

void counts_differ(Team& world, bool buggy) {
  Block block{};
  world.broadcast(std::span(block).first(buggy && world.rank() == 2 ? 7 : 8), 0);  // cited
}

void block_counts_differ(Team& world, bool buggy) {
  std::array<std::size_t, 4> counts{1, 3, 2, 2};
  if (buggy && world.rank() == 2) std::swap(counts[0], counts[1]);
  const std::vector<int> own(counts.at(static_cast<std::size_t>(world.rank())));
  Block all{};
  world.allgatherv(own, all, counts);  // cited
}

void types_differ(Team& world, bool buggy) {
  if (buggy && world.rank() == 2) {
    (void)world.allreduce(1.0F, tilecast::sum);  // cited
  } else {
    (void)world.allreduce(1, tilecast::sum);  // cited
  }
}

void operators_differ(Team& world, bool buggy) {
  if (buggy && world.rank() == 2) {
    (void)world.allreduce(1, tilecast::max);  // cited
  } else {
    (void)world.allreduce(1, tilecast::sum);  // cited
  }
}

void only_the_root_calls(Team& world, bool buggy) {
  std::array<int, 1> value{};
  if (!buggy || world.rank() == 0) world.broadcast(value, 0, {.algorithm = "tree"});  // cited
}

void sizes_differ(Team& world, bool buggy) {
  std::array<int, 9> buffer{};
  if (world.rank() == 0) world.send(ones, 1);                       // cited
  if (world.rank() == 1) world.recv(buffer, 0, {.up_to = !buggy});  // cited
}

void request_sizes_differ(Team& world, bool buggy) {
  Block buffer{};
  Request request;
  if (world.rank() == 0) request = world.async().send(ones, 1);  // cited
  if (world.rank() == 1) {
    request = world.async().recv(std::span(buffer).first(buggy ? 7 : 8), 0);  // cited
  }
  world.barrier();
  request.wait();
}

void both_send_first(Team& world, bool buggy) {
  const int partner = world.rank() ^ 1;
  int value = 0;
  const bool sends_first = buggy || world.rank() < partner;
  if (sends_first) world.send(1, partner);  // cited
  world.recv(value, partner);
  if (!sends_first) world.send(1, partner);
}

void unlock_of_a_free_lock(Team& world, bool buggy) {
  auto lock = world.lock_of(0);
  if (world.rank() != 1) return;
  if (!buggy) lock.lock();
  lock.unlock();  // cited
}

void unlock_by_another_core(Team& world, bool buggy) {
  auto lock = world.lock_of(0);
  if (world.rank() == 1) lock.lock();  // cited
  world.barrier();
  if (world.rank() == (buggy ? 2 : 1)) lock.unlock();  // cited
  world.barrier();
}

/// With a request pending, the core would poll for ever, and no deadlock would be reported.
void locked_twice(Team& world, bool buggy) {
  auto lock = world.lock_of(0);
  int value = 0;
  const Request receive = world.async().recv(value, world.rank());
  if (world.rank() == 1) {
    lock.lock();             // cited
    if (buggy) lock.lock();  // cited
    lock.unlock();
  }
  world.send(1, world.rank());
}

/// The twin ends with the lock too, but nobody waits for it.
void wait_after_the_holder_ended(Team& world, bool buggy) {
  auto lock = world.lock_of(0);
  if (world.rank() == 1) lock.lock();  // cited
  if (world.rank() != 2) return;
  world.compute(a_while);
  buggy ? lock.lock() : (void)lock.try_lock();  // cited
}

void holder_ends_during_a_wait(Team& world, bool buggy) {
  auto lock = world.lock_of(0);
  if (world.rank() == 1) lock.lock();  // cited
  world.barrier();
  if (world.rank() == 2) lock.lock();  // cited
  if (world.rank() != 1) return;
  world.compute(a_while);
  if (!buggy) lock.unlock();
}

/// A pointer to one part of a buffer says nothing of the other lines.
void unwritten_beside_a_pointer(Team& world, bool buggy) {
  auto inbox = world.allocate<int>(16);  // cited
  for (int& element : inbox.slice(0, buggy ? 8 : 16).local()) element = 1;
  std::array<int, 16> all{};
  inbox.get(all, world.rank());  // cited
}

void unwritten_since_reallocation(Team& world, bool buggy) {
  world.allocate<int>(8).put(ones, world.rank());
  auto inbox = world.allocate<int>(8);  // cited
  if (!buggy) inbox.put(ones, world.rank());
  Block block{};
  inbox.get(block, world.rank());  // cited
}

void stream_roots_differ(Team& world, bool buggy) {
  const int root = buggy && world.rank() == 2 ? 1 : 0;
  auto stream = world.open_gather<int>(root, {.count = 0});  // cited
}

void stream_kinds_differ(Team& world, bool buggy) {
  if (buggy && world.rank() == 2) {
    world.open_allgather<int>().close();  // cited
  } else {
    world.open_gather<int>(0).close();  // cited
  }
}

/// Core 0 need not know the count, and it comes first.
void stream_counts_differ(Team& world, bool buggy) {
  const std::size_t count = buggy && world.rank() == 2 ? 9 : 8;
  const tilecast::StreamOptions options{.count =
                                            world.rank() == 0 ? tilecast::until_closed : count};
  if (world.rank() != 0) world.compute(a_while);
  auto stream = world.open_broadcast<int>(1, options);  // cited
  Block block{};
  world.rank() == 1 ? stream.push(ones) : (void)stream.pop(block);
}

void stream_types_differ(Team& world, bool buggy) {
  if (buggy && world.rank() == 2) {
    world.open_allgather<float>().close();  // cited
  } else {
    world.open_allgather<int>().close();  // cited
  }
}

void stream_operators_differ(Team& world, bool buggy) {
  if (buggy && world.rank() == 2) {
    world.open_allreduce<int>(tilecast::max).close();  // cited
  } else {
    world.open_allreduce<int>(tilecast::sum).close();  // cited
  }
}

/// A count of 0 is a count.
void stream_end_counts_differ(Team& world, bool buggy) {
  if (world.rank() == 0) {
    world.open_send<int>(1, {.count = 1}).push(1);  // cited
  } else if (world.rank() == 1) {
    auto stream = world.open_recv<int>(0, {.count = buggy ? 0U : 1U});  // cited
    if (!buggy) (void)stream.pop();
  }
}

/// The twin opens its two ends in the other order, and the tags pair them.
void stream_ends_differ(Team& world, bool buggy) {
  if (world.rank() == 0) {
    auto ints = world.open_send<int>(1, {.count = 0, .tag = 1});  // cited
    auto floats = world.open_send<float>(1, {.count = 0, .tag = 2});
  } else if (world.rank() == 1) {
    auto floats = world.open_recv<float>(0, {.tag = buggy ? 1 : 2});  // cited
    auto ints = world.open_recv<int>(0, {.tag = buggy ? 2 : 1});
  }
}

/// No fault, but a name that a trace must quote. Its last byte is not UTF-8.
void odd_file_name(Team& world, bool /*buggy*/) {
  world.barrier({}, {"a\"b\\c\td\xc3\xa9\xff.cc", 1});
}

struct Program {
  std::string_view name;
  void (*run)(Team& world, bool buggy);
};

#define PROGRAM(function) \
  Program { #function, function }
constexpr std::array programs{
    PROGRAM(get_after_put_by_luck),
    PROGRAM(get_before_put),
    PROGRAM(slot_overwritten),
    PROGRAM(one_wait_for_two_signals),
    PROGRAM(two_writers_of_a_flag),
    PROGRAM(two_puts_to_one_place),
    PROGRAM(wrong_lock),
    PROGRAM(wrong_lock_for_started_moves),
    PROGRAM(store_after_signal),
    PROGRAM(store_beside_a_put),
    PROGRAM(put_not_awaited),
    PROGRAM(unwritten_lines),
    PROGRAM(put_after_free),
    PROGRAM(store_after_free),
    PROGRAM(allocations_differ),
    PROGRAM(releases_differ),
    PROGRAM(buffer_reused_by_a_call),
    PROGRAM(buffer_reused_by_a_request),
    PROGRAM(buffer_changed),
    PROGRAM(result_changed),
    PROGRAM(kinds_differ),
    PROGRAM(roots_differ),
    PROGRAM(counts_differ),
    PROGRAM(block_counts_differ),
    PROGRAM(types_differ),
    PROGRAM(operators_differ),
    PROGRAM(only_the_root_calls),
    PROGRAM(sizes_differ),
    PROGRAM(request_sizes_differ),
    PROGRAM(both_send_first),
    PROGRAM(unlock_of_a_free_lock),
    PROGRAM(unlock_by_another_core),
    PROGRAM(locked_twice),
    PROGRAM(wait_after_the_holder_ended),
    PROGRAM(holder_ends_during_a_wait),
    PROGRAM(unwritten_beside_a_pointer),
    PROGRAM(unwritten_since_reallocation),
    PROGRAM(stream_roots_differ),
    PROGRAM(stream_kinds_differ),
    PROGRAM(stream_counts_differ),
    PROGRAM(stream_types_differ),
    PROGRAM(stream_operators_differ),
    PROGRAM(stream_end_counts_differ),
    PROGRAM(stream_ends_differ),
    PROGRAM(remote_get_without_a_wait),
    PROGRAM(put_among_atomics),
    PROGRAM(remote_store_without_a_barrier),
    PROGRAM(remote_put_without_quiet),
    PROGRAM(slice_of_a_destroyed_array),
    PROGRAM(odd_file_name),
};

}  // namespace

int main(int argc, char** argv) {
  for (const Program& program : programs) {
    if (argc != 3 || program.name != argv[1]) continue;
    const bool buggy = std::string_view(argv[2]) == "buggy";
    return tilecast::run([&](Team& world) { program.run(world, buggy); });
  }
  return 2;
}

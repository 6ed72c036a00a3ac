// The verifier rejects broken schedules. Each case takes a sound one and spoils one thing.
#include "collectives/verifier/verifier.hpp"

#include <functional>
#include <string>

#include "tests/catch.hpp"
#include "tests/collectives/algorithms/test_team.hpp"

namespace tilecast::collectives {
namespace {

using Catch::Contains;
using Steps = std::function<void(int rank, std::size_t index, Step& step)>;

constexpr Block in{Buffer::input, 0, 16};
constexpr Block out{Buffer::output, 0, 16};
constexpr Block spare{Buffer::scratch, 0, 16};
constexpr Block low_out{Buffer::output, 0, 8};
constexpr Block high_out{Buffer::output, 8, 8};
constexpr Block second_out{Buffer::output, 16, 16};

/// The context of a test's schedule.
struct Script {
  const Shape& shape;
  const Steps& steps;

  static const Script& of(const Parameters& parameters) {
    return *static_cast<const Script*>(parameters.context);
  }
};

/// For vectors and blocks of two 8-byte elements, and root 0.
std::string fault_of(Op op, int size, const Shape& shape, const Steps& steps,
                     Protocol protocol = Protocol::slots) {
  const Script script{shape, steps};
  const Schedule schedule{
      [](const Problem&, const Parameters& parameters) { return Script::of(parameters).shape; },
      [](const Problem&, const Parameters& parameters, int rank, std::size_t index, Step& step) {
        Script::of(parameters).steps(rank, index, step);
      },
      {.context = &script},
      protocol};
  return verifier::verify(schedule, TestTeam(size, size).problem(op, 2));
}

constexpr Shape one_step{.steps = 1, .longest = 16, .scratch_bytes = 16};
constexpr Shape two_steps{.steps = 2, .longest = 16, .scratch_bytes = 16};
constexpr Shape two_lanes{.steps = 1, .longest = 16, .out_lanes = 2, .in_lanes = 2};

/// A broadcast to one other core, in one step.
std::string fault_of_pair(const std::function<void(Step&)>& root,
                          const std::function<void(Step&)>& other, const Shape& shape = one_step) {
  return fault_of(Op::broadcast, 2, shape,
                  [&](int rank, std::size_t, Step& step) { (rank == 0 ? root : other)(step); });
}

void send_all(Step& step) { step.send({1}, out); }
void receive_all(Step& step) { step.receive({0}, out); }
void do_nothing(Step& /*step*/) {}

TEST_CASE("the verifier matches sends with receives") {
  CHECK(fault_of_pair(send_all, receive_all).empty());
  CHECK(fault_of_pair(do_nothing, receive_all) ==
        "deadlock: rank 1 waits in step 0 to receive from rank 0");
  CHECK(fault_of_pair(send_all, do_nothing) == "rank 1 never receives what rank 0 sends in step 0");
  CHECK_THAT(fault_of_pair(send_all, [](Step& step) { step.receive({0}, low_out); }),
             Contains("differ in length"));
  CHECK_THAT(fault_of_pair(
                 send_all, [](Step& step) { step.receive({0, {0, 1}}, out); }, two_lanes),
             Contains("different lanes or links"));
  CHECK_THAT(
      fault_of_pair(send_all, [](Step& step) { step.receive({0, {}, mpb::Direction::east}, out); }),
      Contains("different lanes or links"));
  CHECK_THAT(fault_of(Op::broadcast, 2, two_steps,
                      [](int rank, std::size_t index, Step& step) {
                        if (rank == 0 && index == 0) send_all(step);
                        if (rank == 1 && index == 1) receive_all(step);
                      }),
             Contains("deadlock"));
}

TEST_CASE("the verifier holds a step to its shape and its buffers") {
  const auto sending = [](Endpoint to, Block block, Shape shape = one_step) {
    return fault_of_pair([&](Step& step) { step.send(to, block); }, receive_all, shape);
  };
  CHECK_THAT(sending({2}, out), Contains("not another rank"));
  CHECK_THAT(sending({0}, out), Contains("not another rank"));
  CHECK_THAT(sending({1, {1, 0}}, out), Contains("lane lies outside"));
  CHECK_THAT(sending({1}, out, {.steps = 1, .longest = 8}), Contains("longer than the shape"));
  CHECK_THAT(sending({1}, {Buffer::output, 8, 16}), Contains("outside the output"));
  CHECK_THAT(sending({1}, {Buffer::scratch, 8, 16}), Contains("outside the scratch space"));
  CHECK_THAT(sending({1}, {Buffer::output, 4, 8}), Contains("cuts an element"));
  CHECK_THAT(sending({1}, spare), Contains("nothing has been stored"));
  CHECK_THAT(fault_of_pair([](Step& step) { step.signal(1); }, receive_all), Contains("mixes"));
  CHECK_THAT(fault_of(Op::broadcast, 2, two_steps,
                      [](int rank, std::size_t index, Step& step) {
                        if (index == 0) return step.idle_until(2);
                        (rank == 0 ? send_all : receive_all)(step);
                      }),
             Contains("which it said was idle"));
}

TEST_CASE("the verifier follows each element through its lane") {
  const auto halves = [](Lanes second, Block first_into, Block second_into,
                         Protocol protocol = Protocol::slots) {
    const Steps steps = [&](int rank, std::size_t, Step& step) {
      if (rank == 0) {
        step.send({1}, low_out);
        step.send({1, second}, high_out);
      } else {
        step.receive({0}, first_into);
        step.receive({0, second}, second_into);
      }
    };
    return fault_of(Op::broadcast, 2, two_lanes, steps, protocol);
  };
  CHECK(halves({1, 1}, low_out, high_out).empty());
  CHECK_THAT(halves({0, 1}, low_out, high_out), Contains("sends must share a lane"));
  CHECK_THAT(halves({1, 0}, low_out, high_out), Contains("two receives share a lane"));
  CHECK_THAT(halves({1, 1}, high_out, low_out), Contains("does not hold element 0 of rank 0"));
  CHECK_THAT(halves({1, 1}, low_out, low_out), Contains("nothing has been stored"));
  CHECK_THAT(halves({1, 1}, out, high_out), Contains("overlaps another"));
  CHECK_THAT(halves({1, 1}, low_out, high_out, Protocol::rendezvous), Contains("its protocol"));

  const auto falling = [](Step& step) {
    step.send({1, {1, 1}}, high_out);
    step.send({1}, low_out);
  };
  CHECK_THAT(fault_of_pair(falling, do_nothing, two_lanes), Contains("order of their lanes"));
}

TEST_CASE("the verifier guards the caller's data") {
  const auto reducing = [](Block partial) {
    return fault_of(Op::reduce, 2, one_step, [&](int rank, std::size_t, Step& step) {
      if (rank == 1) return step.send({0}, in);
      step.append({1}, in, partial);
      step.copy(partial, out);
    });
  };
  CHECK(reducing(spare).empty());
  CHECK_THAT(reducing(in), Contains("writes the input"));
  CHECK_THAT(fault_of_pair([](Step& step) { step.copy(out, out); }, do_nothing),
             Contains("must leave alone"));

  // Right with two buffers; in place, the receive destroys the block that is still to be sent.
  CHECK_THAT(fault_of(Op::alltoall, 2, two_steps,
                      [](int rank, std::size_t index, Step& step) {
                        const std::size_t own = rank == 0 ? 0 : 16;
                        if (index == 0)
                          step.copy({Buffer::input, own, 16}, rank == 0 ? out : second_out);
                        if (index == static_cast<std::size_t>(rank)) {
                          return step.send({1 - rank}, {Buffer::input, 16 - own, 16});
                        }
                        step.receive({1 - rank}, rank == 0 ? second_out : out);
                      }),
             Contains("in place") && Contains("does not hold element 0 of rank 1"));
}

TEST_CASE("the verifier counts operands and checks their order") {
  // Rank 0 receives all the others' inputs, and brackets them as it is told.
  const auto at_root = [](Order order, const std::function<void(Step&)>& combine) {
    const Shape shape{
        .steps = 1, .longest = 16, .in_lanes = 2, .scratch_bytes = 16, .order = order};
    return fault_of(Op::reduce, 3, shape, [&](int rank, std::size_t, Step& step) {
      if (rank == 0) return combine(step);
      step.send({0, {.in = rank - 1}}, in);
    });
  };
  constexpr Endpoint one{1, {.in = 0}};
  constexpr Endpoint two{2, {.in = 1}};
  const auto left_first = [&](Step& step) {
    step.append(one, in, out);
    step.append(two, out, out);
  };
  const auto right_first = [&](Step& step) {
    step.receive(one, spare);
    step.append(two, spare, spare);
    step.combine(in, spare, out);
  };
  const auto shuffled = [&](Step& step) {
    step.append(two, in, out);
    step.append(one, out, out);
  };
  CHECK(at_root(Order::fixed, left_first).empty());
  CHECK(at_root(Order::by_rank, right_first).empty());
  CHECK_THAT(at_root(Order::fixed, right_first), Contains("promised order"));
  CHECK(at_root(Order::any, shuffled).empty());
  CHECK_THAT(at_root(Order::by_rank, shuffled), Contains("promised order"));

  // As many operands as there should be, but rank 2's twice and rank 1's not at all.
  CHECK_THAT(at_root(Order::any,
                     [&](Step& step) {
                       step.receive(one, spare);
                       step.receive(two, spare);
                       step.combine(in, spare, out);
                       step.combine(out, spare, out);
                     }),
             Contains("exactly once"));
  CHECK_THAT(at_root(Order::any,
                     [&](Step& step) {
                       step.append(one, in, out);
                       step.receive(two, spare);
                     }),
             Contains("exactly once"));
  CHECK_THAT(at_root(Order::any,
                     [&](Step& step) {
                       step.append(one, in, out);
                       step.mark_transient();
                       step.append(two, out, out);
                     }),
             Contains("reads a transient block"));
  CHECK_THAT(at_root(Order::any,
                     [&](Step& step) {
                       left_first(step);
                       step.mark_transient();
                     }),
             Contains("nothing has been stored"));
}

TEST_CASE("the verifier wants a buffered transient block sent two steps after it came") {
  // A reduce along the chain 2, 1, 0. `meanwhile` is what rank 1 does in step 1.
  const auto fault = [](std::size_t onwards, const std::function<void(Step&)>& meanwhile) {
    const Shape shape{.steps = 4, .longest = 16, .scratch_bytes = 16, .buffers_transients = true};
    return fault_of(Op::reduce, 3, shape, [&](int rank, std::size_t index, Step& step) {
      if (rank == 2 && index == 0) step.send({1}, in);
      if (rank == 1 && index == 0) {
        step.append({2}, in, spare);
        step.mark_transient();
      }
      if (rank == 1 && index == 1) meanwhile(step);
      if (rank == 1 && index == onwards) step.send({0}, spare);
      if (rank == 0 && index == onwards) step.append({1}, in, out);
    });
  };
  CHECK(fault(2, do_nothing).empty());
  CHECK_THAT(fault(1, do_nothing), Contains("two steps after it came"));
  CHECK_THAT(fault(3, do_nothing), Contains("two steps after it came"));
  CHECK_THAT(fault(2, [](Step& step) { step.copy(in, spare); }), Contains("writes a transient"));
  CHECK_THAT(fault(2, [](Step& step) { step.combine(in, spare, spare); }),
             Contains("reads a transient"));
}

TEST_CASE("the verifier wants the same expression on every core of an allreduce") {
  CHECK_THAT(fault_of(Op::allreduce, 2, one_step,
                      [](int rank, std::size_t, Step& step) {
                        step.send({1 - rank}, in);
                        step.append({1 - rank}, in, out);
                      }),
             Contains("differently from rank 0"));
}

TEST_CASE("the verifier lets nobody leave a barrier early") {
  const auto round_the_ring = [](std::size_t steps, int awaited) {
    return fault_of(Op::barrier, 3, {.steps = steps}, [&](int rank, std::size_t, Step& step) {
      step.signal((rank + 1) % 3);
      step.await((rank + awaited) % 3);
    });
  };
  CHECK(round_the_ring(2, 2).empty());
  CHECK(round_the_ring(1, 2) == "rank 0 may leave before rank 1 has arrived");
  CHECK_THAT(round_the_ring(2, 1), Contains("not those awaited"));
}

}  // namespace
}  // namespace tilecast::collectives

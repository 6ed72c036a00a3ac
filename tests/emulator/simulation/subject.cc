// A program for the shell tests here. Its first argument names what it does. With `simulate` as its
// last, it runs four cores by itself.
#include <alloca.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "tilecast/simulate.hpp"
#include "tilecast/tilecast.hpp"

namespace {

const pid_t constructed_in = getpid();

int mixture(tilecast::Team& world) {
  // Another size in each process, so that the buffers lie elsewhere in each run.
  const std::vector<char> padding(static_cast<std::size_t>(getpid() % 1000 + 1));
  std::vector<double> values(3000);
  std::vector<double> received(values.size());
  const int size = world.size();
  for (int round = 0; round < 3; ++round) {
    world.compute(static_cast<std::uint64_t>(world.rank() * 37 % 500));
    values.assign(values.size(), world.rank() + round);
    world.sendrecv(values, (world.rank() + 1) % size, received, (world.rank() + size - 1) % size);
    world.allreduce(received, tilecast::sum);
    world.broadcast(received, round % size);
    if (received.back() != size * (size - 1) / 2.0 + round * size) return 1;
  }
  return 0;
}

void burn_cpu_time(std::clock_t ticks) {
  for (const std::clock_t start = std::clock(); std::clock() - start < ticks;) {
  }
}

/// Takes that much stack, and touches only its far end.
void take_stack(std::size_t mebibytes) {
  auto* const frame = static_cast<volatile char*>(alloca(mebibytes << 20U));
  for (int i = 0; i < 4096; ++i) frame[i] = -1;
}

/// Core 2 makes a large frame, and no core's own locals may change.
int large_frame(tilecast::Team& world, std::size_t mebibytes) {
  std::array<int, 1 << 19> own;
  own.fill(world.rank());
  world.barrier();
  if (world.rank() == 2) take_stack(mebibytes);
  world.barrier();
  return std::ranges::count(own, world.rank()) == std::ssize(own) ? 0 : 3;
}

/// As `large_frame`, with little memory and traffic for each core. All buffers lie on the stack.
int many_cores(tilecast::Team& world, std::size_t mebibytes) {
  std::array<int, 40> own;
  std::array<int, 40> left;
  own.fill(world.rank());
  const int before = (world.rank() + world.size() - 1) % world.size();
  world.sendrecv(own, (world.rank() + 1) % world.size(), left, before);
  if (world.rank() == 2) take_stack(mebibytes);
  std::array<int, 1> last = {world.rank()};
  world.broadcast(last, world.size() - 1, {.algorithm = "tree:k=4"});
  return last[0] == world.size() - 1 && std::ranges::count(own, world.rank()) == std::ssize(own) &&
                 std::ranges::count(left, before) == std::ssize(left)
             ? 0
             : 3;
}

/// Says what this core's process was given.
int introduce(tilecast::Team& world) {
  const char* const number = std::getenv("TILECAST_CORE");
  const bool has_input = std::getchar() != EOF;
  std::printf("%d is %s, input %d, constructed in its own process %d\n", world.rank(), number,
              has_input, constructed_in == getpid());
  std::fprintf(stderr, "%d reports\n", world.rank());
  return 0;
}

int recurse(int depth) {
  const std::array<volatile int, 256> frame = {depth};
  return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

/// `main` has enabled traps. They and this core's rounding mode must outlast the calls.
int floating_point(tilecast::Team& world) {
  const int rounding = world.rank() % 2 == 0 ? FE_UPWARD : FE_DOWNWARD;
  std::fesetround(rounding);
  std::vector<double> values(100, world.rank() == 2 ? NAN : 0.5);
  world.allreduce(values, tilecast::min);
  const bool kept = std::fegetround() == rounding && fegetexcept() == FE_ALL_EXCEPT;
  fedisableexcept(FE_ALL_EXCEPT);
  return kept && std::isnan(values.back()) ? 0 : 3;
}

/// Uninitialised bytes travel first, as padding does, and then numbers on which the core branches.
int after_padding(tilecast::Team& world) {
  for (const std::size_t count : {2U, 30U, 3000U}) {
    const auto unset = std::make_unique_for_overwrite<int[]>(count);
    std::vector<int> values(count);
    for (int root = 0; root < 2; ++root) {
      for (int round = 0; round < 40; ++round) {
        world.broadcast(world.rank() == root ? std::span(unset.get(), count) : values, root);
      }
    }
    for (int round = 0; round < 40; ++round) {
      values.assign(count, round);
      world.allreduce(values, tilecast::sum);
      for (const int value : values) {
        if (value != 2 * round) return 3;
      }
    }
  }
  const auto inbox = world.allocate<int>(1);
  inbox.put(*std::make_unique_for_overwrite<int>(), world.rank());
  world.barrier();
  inbox.put(1, 1 - world.rank());
  world.barrier();
  return inbox.local()[0] == 1 ? 0 : 3;
}

void misbehave(std::string_view task) {
  if (task == "exit") std::exit(0);
  if (task == "quit") _exit(9);
  if (task == "stall") pause();
  if (task == "burn") burn_cpu_time(CLOCKS_PER_SEC / 50);
  if (task == "abort") std::abort();
  if (task == "recurse") recurse(0);
  if (task == "stray") *reinterpret_cast<volatile char*>(task.size()) = 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view task = argc > 1 ? argv[1] : "";
  std::array<std::optional<tilecast::Flag>, 4> outliving;
  std::array<std::optional<tilecast::Grid<1>>, 4> grids;
  std::array<std::array<tilecast::Request, 1>, 4> requests;
  const auto core = [&](tilecast::Team& world) {
    if (task == "mixture") return mixture(world);
    if (task == "frame") return large_frame(world, std::stoul(argv[2]));
    if (task == "many") return many_cores(world, std::stoul(argv[2]));
    if (task == "introduce") return introduce(world);
    if (task == "traps") return floating_point(world);
    if (task == "padding") return after_padding(world);
    if (task == "thread") std::thread([&world] { world.barrier(); }).join();
    if (task == "leak") static_cast<void>(new tilecast::Flag(world.flag()));
    const auto own = static_cast<std::size_t>(world.rank());
    if (task == "outlive") outliving.at(own) = world.flag();
    if (task == "grid") grids.at(own).emplace(world);
    if (task == "requests") {
      requests.at(own)[0] = world.async().barrier();
      if (!tilecast::wait_any(requests.at(own))) return 3;
    }
    if (world.rank() == 2 && task == "return") return 0;
    if (world.rank() == 2) misbehave(task);
    world.barrier();
    return 0;
  };
  if (task == "traps") feenableexcept(FE_ALL_EXCEPT);
  if (std::string_view(argv[argc - 1]) != "simulate") return tilecast::run(core);
  tilecast::simulate("scc", 4, core);
}

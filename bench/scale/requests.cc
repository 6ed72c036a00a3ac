// The CPU time of many requests at once, for N and for 10 N of them.
//
//   tilecast run -n 2 [--chip scc --one-process] [--check] requests [N]
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <tilecast/tilecast.hpp>
#include <vector>

#include "bench/results/averages.hpp"

namespace {

using tilecast::Request;
using tilecast::Team;

enum class Work { allreduce, message, put };
enum class Order { forwards, backwards, shuffled, any };

std::vector<std::size_t> indices(std::size_t count, Order order) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  if (order == Order::backwards) std::ranges::reverse(all);
  if (order >= Order::shuffled) std::ranges::shuffle(all, std::mt19937());
  return all;
}

/// Messages are sent in `order` too, so that they match their receives in it.
double seconds_for(Team& world, Work work, Order order, std::size_t count) {
  const std::vector<std::size_t> sequence = indices(count, order);
  const tilecast::Shared<int> target = world.share<int>(count);
  std::vector<int> data(count, world.rank() == 0 ? 1 : 0);
  std::vector<Request> requests(count);
  world.barrier();
  const std::clock_t begin = std::clock();
  for (std::size_t step = 0; step < count; ++step) {
    const std::size_t index = work == Work::message && world.rank() == 0 ? sequence[step] : step;
    const std::span element(&data[index], 1);
    const tilecast::MessageOptions tag = {.tag = static_cast<int>(index)};
    if (work == Work::allreduce) {
      requests[index] = world.async().allreduce(element, tilecast::sum);
    } else if (work == Work::put) {
      requests[index] = target.slice(index, 1).start_put(element, 1 - world.rank());
    } else {
      requests[index] = world.rank() == 0 ? world.async().send(element, 1, tag)
                                          : world.async().recv(element, 0, tag);
    }
  }
  if (order == Order::any) {
    while (tilecast::wait_any(requests)) continue;
  } else {
    for (const std::size_t index : sequence) requests[index].wait();
  }
  world.barrier();
  const double seconds = static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;
  const std::span<const int> result = work == Work::put ? target.local() : std::span(data);
  if (world.rank() == 1 && std::ranges::count(result, 1) != std::ssize(result)) {
    throw std::runtime_error("the data is wrong");
  }
  return seconds;
}

/// Core 0 has a request on each of so many teams, and core 1 comes to one after the other.
double seconds_on_teams(Team& world, std::size_t count) {
  std::vector<Team> teams;
  while (teams.size() < count) teams.push_back(world.duplicate());
  std::vector<int> data(count, 1);
  std::vector<Request> requests(count);
  world.barrier();
  const std::clock_t begin = std::clock();
  for (std::size_t index = 0; index < count; ++index) {
    requests[index] = teams[index].async().allreduce(std::span(&data[index], 1), tilecast::sum);
    if (world.rank() == 1) requests[index].wait();
  }
  while (tilecast::wait_any(requests)) continue;
  const double seconds = static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;
  if (std::ranges::count(data, 2) != std::ssize(data)) throw std::runtime_error("a sum is wrong");
  return seconds;
}

template <class Seconds>
void print_row(Team& world, const char* work, const char* order, std::size_t few, Seconds seconds) {
  const auto median_for = [&](std::size_t count) {
    std::vector<double> runs(5);
    for (double& run : runs) run = seconds(count);
    return tilecast::bench::median(runs);
  };
  const double short_run = median_for(few);
  const double long_run = median_for(10 * few);
  if (world.rank() != 1) return;
  std::printf("%-9s %-9s %9.2f ms for %zu, %9.2f ms for %zu: %5.1f times\n", work, order,
              short_run * 1e3, few, long_run * 1e3, 10 * few, long_run / short_run);
}

void report(Team& world, std::size_t few) {
  constexpr std::array works = {"allreduce", "message", "put"};
  constexpr std::array orders = {"forwards", "backwards", "shuffled", "wait_any"};
  for (std::size_t work = 0; work < works.size(); ++work) {
    for (std::size_t order = 0; order < orders.size(); ++order) {
      print_row(world, works[work], orders[order], few, [&](std::size_t count) {
        return seconds_for(world, Work(work), Order(order), count);
      });
    }
  }
  print_row(world, "teams", "wait_any", (few + 9) / 10,
            [&](std::size_t count) { return seconds_on_teams(world, count); });
}

}  // namespace

int main(int argc, char** argv) {
  return tilecast::run([&](Team& world) {
    if (world.size() != 2) throw std::invalid_argument("this benchmark needs 2 cores");
    report(world, argc > 1 ? std::stoul(argv[1]) : 10'000);
  });
}

#include "cli/reproduce/experiments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "bench/measure/emulated.hpp"
#include "bench/results/wording.hpp"
#include "cli/bench/grid.hpp"
#include "emulator/chip/description.hpp"
#include "examples/lu/lu.hpp"
#include "tilecast/simulate.hpp"

namespace tilecast::cli {
namespace {

using bench::Point;
using bench::Row;
using bench::spell_time;
using Lines = std::vector<std::vector<std::string>>;

/// In the order of the tasks.
std::vector<Row> measure(const std::vector<bench::Task>& tasks, Row (*one)(const Point&)) {
  bench::SweepOutcome outcome = run_sweep(tasks, {.jobs = bench::this_host().cpus}, one);
  if (outcome.results.rows.size() != tasks.size()) throw std::runtime_error("a run failed");
  return std::move(outcome.results.rows);
}

/// The algorithm varies fastest, then the size, the cores and who makes progress.
std::vector<Row> measure(const Grid& grid) {
  return measure(tasks_of(grid), bench::measure_emulated);
}

Point on_chip(const std::string& chip) {
  Point point;
  point.chip = chip;
  point.repetitions = 0;
  return point;
}

double percent_less(double time, double than) { return 100 * (1 - time / than); }
double percent_faster(double time, double than) { return 100 * (than / time - 1); }

std::string span_of(const std::vector<double>& percents) {
  const auto [least, most] = std::minmax_element(percents.begin(), percents.end());
  return fmt::format("{:.0f}% to {:.0f}%", *least, *most);
}

/// For `measure`: the point's algorithm names the style.
Row factorise(const Point& point) {
  const auto style =
      point.algorithm == "streamed" ? examples::Style::streamed : examples::Style::blocking;
  Row row{.point = point};
  simulate(point.chip, point.cores, [&](Team& world) {
    const examples::Outcome outcome = examples::lu::solve(world, style);
    if (!outcome.correct) throw std::runtime_error("the solution is wrong");
    row.time_us = std::chrono::duration<double, std::micro>(outcome.time).count();
  });
  return row;
}

}  // namespace

Finding rerun_oc_bcast() {
  constexpr std::uint64_t long_bytes = 1U << 20U;
  Grid grid{.fixed = on_chip("scc"),
            .ops = {"broadcast"},
            .sizes = {32, long_bytes},
            .algorithms = {"oc:k=7", "binomial", "scatter-allgather", "auto"}};
  grid.fixed.cold = true;
  const std::vector<Row> rows = measure(grid);
  const auto latency = [&](std::size_t algorithm) { return rows[algorithm].time_us; };
  const auto rate = [&](std::size_t algorithm) {
    return long_bytes / rows[grid.algorithms.size() + algorithm].time_us;
  };
  Lines lines = {{"algorithm", "32 B", "1 MiB"}};
  for (std::size_t index = 0; index < grid.algorithms.size(); ++index) {
    lines.push_back({grid.algorithms[index], spell_time(latency(index)),
                     fmt::format("{:.1f} MB/s", rate(index))});
  }
  return {
      fmt::format("oc:k=7 has {:.2f} times the throughput of the better of the two, which takes "
                  "{:.0f}% longer for one line.",
                  rate(0) / std::max(rate(1), rate(2)),
                  percent_faster(latency(0), std::min(latency(1), latency(2)))),
      bench::align_columns(lines)};
}

Finding rerun_recursive_multiplying() {
  Lines lines = {{"chip", "cores", "doubling", "multiplying", "saved", "schedule"}};
  const auto savings_on = [&](const char* chip, const std::vector<std::uint64_t>& cores) {
    const std::vector<Row> rows =
        measure({.fixed = on_chip(chip),
                 .ops = {"allreduce"},
                 .cores = cores,
                 .sizes = {8},
                 .algorithms = {"recursive-doubling", "recursive-multiplying"}});
    std::vector<double> savings;
    for (std::size_t index = 0; index < rows.size(); index += 2) {
      const Row& doubling = rows[index];
      const Row& multiplying = rows[index + 1];
      savings.push_back(percent_less(multiplying.time_us, doubling.time_us));
      lines.push_back({chip, std::to_string(doubling.point.cores), spell_time(doubling.time_us),
                       spell_time(multiplying.time_us), fmt::format("{:.0f}%", savings.back()),
                       multiplying.chosen.substr(multiplying.chosen.find(':') + 1)});
    }
    return span_of(savings);
  };
  const std::string wormhole = savings_on("wormhole", {16, 48, 61, 80});
  const std::string scc = savings_on("scc", {16, 31, 48});
  return {fmt::format("It saves {} of the time on wormhole, and {} on the SCC.", wormhole, scc),
          bench::align_columns(lines)};
}

Finding rerun_multilink() {
  constexpr std::uint64_t cores = 64;
  const emulator::NetworkDescription network = emulator::load_chip("torus").network;
  const double bytes_per_us = network.link_bytes_per_cycle * network.clock_mhz;
  Lines lines = {{"op", "size", "ring", "one-port bound", "multilink-bucket"}};
  std::vector<std::string> sentences;
  // `received` is what each core must take in, in units of the size.
  const auto compare = [&](const char* op, std::uint64_t bytes, double received) {
    const std::vector<Row> rows = measure({.fixed = on_chip("torus"),
                                           .ops = {op},
                                           .cores = {cores},
                                           .sizes = {bytes},
                                           .algorithms = {"ring", "multilink-bucket"}});
    const double bound = received * static_cast<double>(bytes) / bytes_per_us;
    const double time = rows[1].time_us;
    lines.push_back({op, bench::spell_bytes(bytes), spell_time(rows[0].time_us), spell_time(bound),
                     spell_time(time)});
    sentences.push_back(fmt::format(
        "Its {} takes {:.2f} of the bound for one port, and is {:.2f} times as fast as the ring's.",
        op, time / bound, rows[0].time_us / time));
  };
  compare("allgather", 64U << 10U, cores - 1);
  compare("allreduce", 1U << 20U, 2.0 * (cores - 1) / cores);
  return {bench::join(sentences, " "), bench::align_columns(lines)};
}

Finding rerun_offload() {
  Lines lines = {{"type", "progress", "mean", "deviation", "tree"}};
  const auto compare = [&](const char* type, std::uint64_t bytes) {
    Grid grid{.fixed = on_chip("mesh"),
              .ops = {"reduce"},
              .settings = {{"grid", {"43x43"}}},
              .types = {type},
              .progress = {"core", "engine"},
              .cores = {1812},
              .sizes = {bytes},
              .algorithms = {"fnomial"}};
    grid.fixed.noise = "1ms:50us";
    const std::vector<Row> rows = measure(grid);
    for (const Row& row : rows) {
      lines.push_back({type, row.point.progress, spell_time(row.time_us), spell_time(row.stddev_us),
                       row.chosen});
    }
    return fmt::format("{:.0f}% faster, with a deviation {:.1f} times lower",
                       percent_faster(rows[1].time_us, rows[0].time_us),
                       rows[0].stddev_us / rows[1].stddev_us);
  };
  const std::string integers = compare("int32", 4);
  const std::string doubles = compare("float64", 8);
  return {fmt::format("The engine sums one integer {}, and one double {}.", integers, doubles),
          bench::align_columns(lines)};
}

Finding rerun_streaming() {
  Lines lines = {{"chip", "cores", "blocking", "streamed", "gain"}};
  const auto gains_on = [&](const char* chip) {
    std::vector<bench::Task> tasks;
    for (const int cores : {4, 8, 16}) {
      for (const char* style : {"blocking", "streamed"}) {
        Point& point = tasks.emplace_back(bench::Task{on_chip(chip)}).point;
        point.op = "lu";
        point.cores = cores;
        point.algorithm = style;
      }
    }
    const std::vector<Row> rows = measure(tasks, factorise);
    std::vector<double> gains;
    for (std::size_t index = 0; index < rows.size(); index += 2) {
      const Row& blocking = rows[index];
      const Row& streamed = rows[index + 1];
      gains.push_back(percent_faster(streamed.time_us, blocking.time_us));
      lines.push_back({chip, std::to_string(blocking.point.cores), spell_time(blocking.time_us),
                       spell_time(streamed.time_us), fmt::format("{:.0f}%", gains.back())});
    }
    return span_of(gains);
  };
  const std::string wormhole = gains_on("wormhole");
  const std::string scc = gains_on("scc");
  return {
      fmt::format("On 4 to 16 cores the gain is {} on wormhole, and {} on the SCC.", wormhole, scc),
      bench::align_columns(lines)};
}

}  // namespace tilecast::cli

// Core 0 prints either a file of results, or the reason why the point cannot run.
#include "bench/measure/native.hpp"

#include <cstdio>
#include <stdexcept>
#include <vector>

#include "bench/loops/wall_clock.hpp"
#include "bench/measure/forecast.hpp"
#include "bench/measure/loop.hpp"
#include "bench/results/averages.hpp"
#include "bench/sweep/worker.hpp"
#include "launcher/native/native_machine.hpp"
#include "launcher/processes/launcher.hpp"
#include "lib/runtime/backend.hpp"

namespace tilecast::bench {
namespace {

/// Takes the memory out of every cache.
void evict(std::span<const std::byte> memory) {
#ifdef __SSE2__
  constexpr std::size_t line_bytes = 64;
  for (std::size_t at = 0; at < memory.size(); at += line_bytes)
    __builtin_ia32_clflush(&memory[at]);
  __builtin_ia32_mfence();
#else
  static std::vector<unsigned char> more_than_any_cache(std::size_t{256} << 20U);
  if (memory.empty()) return;
  for (unsigned char& byte : more_than_any_cache) ++byte;
#endif
}

/// Cold buffers serve for one call only, so each call is timed alone.
template <class Loop>
std::vector<double> sample_cold_calls(TeamLibrary& library, Loop& loop, int repetitions) {
  loop.run(2, Coverage::whole);  // It plans the call, lays out the MPB and maps the pages.
  std::vector<double> samples;
  while (std::ssize(samples) < repetitions) {
    loop.prepare(Coverage::whole);
    evict(loop.memory());
    samples.push_back(time_together(library, [&] { loop.call(); }));
    loop.finish(Coverage::whole);
  }
  return samples;
}

std::string measure_as_core(Team& world, const Point& point) {
  const Forecast expected = forecast(world, point);
  if (!expected.refusal.empty()) return expected.refusal;

  // A batch must dwarf the barrier before it, which is slow when the cores take turns.
  Row row{.point = point,
          .chosen = expected.chosen,
          .oversubscribed = state_of(world).backend->chip().processors < point.cores};
  const Sampling sampling{point.repetitions, row.oversubscribed ? 400.0 * point.cores : 2000.0};
  TeamLibrary library(world);
  with_loop(world, point, world.size(), [&](auto& loop) {
    const std::vector<double> samples = point.cold
                                            ? sample_cold_calls(library, loop, point.repetitions)
                                            : sample_batches(library, loop, sampling);
    summarize(samples, row);
    row.time_us = median(samples);
  });
  return to_json({.rows = {row}});
}

std::unique_ptr<launcher::Machine> machine_for(const Point& point) {
  return launcher::make_native_machine(
      {.cores = point.cores, .settings = assignments(point.settings)});
}

}  // namespace

Platform native_platform(const Point& point) {
  const Host host = this_host();
  return {machine_for(point)->cores(), host.cpu + host.system + std::to_string(host.cpus)};
}

Row measure_natively(const Point& point, const std::vector<std::string>& plugins) {
  std::string answer;
  const std::unique_ptr<launcher::Machine> machine = machine_for(point);
  const launcher::JobResult ended =
      launcher::launch({.command = {"/proc/self/exe", "bench", std::string(core_option),
                                    to_json({.rows = {{point}}})},
                        .plugins = plugins,
                        .capture = [&](std::string_view lines) { answer += lines; }},
                       *machine);
  if (ended.status != 0) throw std::runtime_error(ended.message);
  if (!answer.starts_with('{')) throw Inapplicable(answer);
  return parse_results(answer, "core 0's answer").rows.at(0);
}

int serve_as_core(const std::string& point) {
  const Point asked = parse_results(point, std::string(core_option)).rows.at(0).point;
  return tilecast::run([&](Team& world) {
    const std::string answer = measure_as_core(world, asked);
    if (world.rank() == 0) std::fputs(answer.c_str(), stdout);
  });
}

}  // namespace tilecast::bench

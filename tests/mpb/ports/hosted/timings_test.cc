// The timings benchmark with a clock that ticks far more slowly than an access takes.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "bench/calibrate/table.hpp"
#include "emulator/hosts/fibers.hpp"
#include "mpb/port/polling_port.hpp"
#include "mpb/timings/timings.hpp"

namespace {

namespace emulator = tilecast::emulator;
namespace mpb = tilecast::mpb;

/// The emulator's port, as a `PollingPort`, with time in whole ticks.
class CoarsePort : public mpb::PollingPort<CoarsePort> {
 public:
  static constexpr mpb::Capabilities capabilities{.virtual_time = true};

  CoarsePort(emulator::Port& port, mpb::Picoseconds tick) : port_(port), tick_(tick) {}

  mpb::Picoseconds now() { return port_.now() / tick_ * tick_; }

  [[nodiscard]] int core() const { return port_.core(); }
  [[nodiscard]] const mpb::Chip& chip() const { return port_.chip(); }
  std::byte* own_mpb() { return port_.own_mpb(); }
  void move(const mpb::Move& move) { port_.move(move); }
  void invalidate() { port_.invalidate(); }
  void drain() { port_.drain(); }
  void write_flag(mpb::Signal signal) { port_.write_flag(signal); }
  mpb::FlagValue read_flag(mpb::Address flag) { return port_.read_flag(flag); }
  mpb::Woken wait_any(std::span<const mpb::Watch> watches) { return port_.wait_any(watches); }
  void relax() { port_.relax(); }
  bool try_lock(int core) { return port_.try_lock(core); }
  void unlock(int core) { port_.unlock(core); }
  void fail(std::string_view message) { port_.fail(message); }

 private:
  emulator::Port& port_;
  mpb::Picoseconds tick_;
};

tilecast::bench::calibration::Table timings_with(mpb::Picoseconds tick) {
  std::string table;
  const emulator::Job job{emulator::Floorplan(emulator::load_chip("scc", {"mpb=512"}), 5)};
  emulator::run_on_fibers(job, [&](emulator::Port& exact) {
    CoarsePort port(exact, tick);
    mpb::timings::measure(port, [&](std::string_view text) { table += text; });
  });
  return tilecast::bench::calibration::parse_table(table, "the table");
}

}  // namespace

int main() {
  const auto exact = timings_with(1).timings;
  const auto coarse = timings_with(4'999'000).timings;  // Fourteen times as long as a flag read.
  int wrong = exact.size() < 50 || coarse.size() != exact.size() ? 1 : 0;
  for (std::size_t row = 0; row < std::min(exact.size(), coarse.size()); ++row) {
    const double ratio =
        static_cast<double>(coarse[row].time) / static_cast<double>(exact[row].time);
    if (std::abs(ratio - 1) < 0.05) continue;
    std::fprintf(stderr, "timing %zu is %g times what an exact clock gives\n", row, ratio);
    wrong = 1;
  }
  return wrong;
}

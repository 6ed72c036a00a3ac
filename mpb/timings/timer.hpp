// Times trials, one after the other. A core that has no part in a trial waits on its own MPB, so it
// loads no link. Each core reads only its own clock.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/text/text.hpp"
#include "mpb/port/port.hpp"
#include "mpb/timings/accesses.hpp"
#include "mpb/timings/trial.hpp"

namespace tilecast::mpb::timings {

enum class Sampling : std::uint8_t {
  median,  ///< Of several samples, each of which is long beside the clock's tick.
  once,    ///< For an exact clock and no noise.
};

template <Port P>
class Timer {
 public:
  /// `buffer` holds zeros.
  Timer(P& port, std::span<std::byte> buffer, Sampling sampling)
      : port_(port), accesses_(port, buffer), sampling_(sampling) {
    if (sampling == Sampling::median) examine_clock();
  }

  /// Every core calls this with the same trials. On core 0 it returns the time of one repetition:
  /// the mean of the cores that act, if they are several.
  Picoseconds time(const Trial& trial) {
    ++trial_;
    round_ = 0;
    const int leader = trial.cores[0];
    const std::size_t index = trial.cores.index_of(port_.core());
    if (port_.core() == 0 && leader != 0) port_.write_flag({{leader, start_flag}, stamp()});
    if (index == 0) {
      if (leader != 0) receive_start();
      const Picoseconds result = lead(trial);
      if (leader == 0) return result;
      ++round_;
      send_sum(0, result);
    } else if (index < trial.cores.size() && trial.starts_together()) {
      while (round_ != last_round) {
        receive_start();
        play_round(trial, index);
      }
    }
    return port_.core() == 0 ? receive_sum() : 0;
  }

  /// Holds every core until core 0 is done, since its MPB may be in use until then.
  void finish() {
    ++trial_;
    if (port_.core() != 0) return receive_start();
    for (int core = 1; core < port_.chip().cores; ++core) {
      port_.write_flag({{core, start_flag}, stamp()});
    }
  }

 private:
  static constexpr std::uint32_t last_round = 0xfffffe;  ///< It only dismisses the members.
  static constexpr Picoseconds ticks_per_sample = 200;
  static constexpr Picoseconds most_repetitions = 1 << 20;

  void examine_clock() {
    constexpr int most_reads = 50'000'000;
    Picoseconds last = port_.now();
    for (int steps = 0, reads = 0; steps < 8; ++reads) {
      if (reads == most_reads) port_.fail("now() does not advance");
      const Picoseconds now = port_.now();
      if (now > last && (steps++ == 0 || now - last < tick_)) tick_ = now - last;
      last = now;
    }
    // A simulator charges for a read only if nothing else has happened since the last.
    if (has<&Capabilities::virtual_time>(port_)) return;
    constexpr Picoseconds reads = 256;
    for (int sample = 0; sample < 5; ++sample) {
      const Picoseconds first = port_.now();
      for (Picoseconds read = 0; read < reads; ++read) last = port_.now();
      const Picoseconds each = (last - first) / reads;
      read_time_ = sample == 0 ? each : std::min(read_time_, each);
    }
  }

  Picoseconds lead(const Trial& trial) {
    if constexpr (PopulatesOnDemand<P>) {
      for (const int core : trial.cores) {
        if (!trial.uses_remote_memory()) break;
        const base::Text refusal = port_.populate({core, 0, Space::remote}, trial.bytes);
        if (!refusal.empty()) port_.fail(refusal.view());
      }
    }
    sample(trial, 1);  // Fills the caches.
    const Picoseconds result = sampling_ == Sampling::once ? sample(trial, 1) : median(trial);
    if (trial.starts_together()) {
      round_ = last_round;
      play_round(trial, 0);
    }
    return result;
  }

  Picoseconds median(const Trial& trial) {
    std::array<Picoseconds, 5> samples{};
    Picoseconds repetitions = 1;
    // An interruption can make one sample look long enough, so each of them must be.
    for (std::size_t taken = 0; taken < samples.size();) {
      const Picoseconds time = sample(trial, repetitions);
      if (time < ticks_per_sample * tick_ && repetitions < most_repetitions) {
        repetitions *= 2;
        taken = 0;
        continue;
      }
      std::size_t at = taken++;
      for (; at > 0 && samples[at - 1] > time; --at) samples[at] = samples[at - 1];
      samples[at] = time;
    }
    const Picoseconds middle = samples[samples.size() / 2];
    if (middle <= 0) port_.fail(base::Text("now() is too coarse to time ", trial.name()).view());
    return std::max<Picoseconds>(middle / repetitions, 1);
  }

  /// Where each repetition is timed by itself, a coarse clock's errors cancel in the sum.
  Picoseconds sample(const Trial& trial, Picoseconds repetitions) {
    const bool only_issue = trial.kind == Kind::put_issue || trial.kind == Kind::get_issue;
    if (!trial.starts_together() && !only_issue) {
      const Picoseconds start = port_.now();
      for (Picoseconds done = 0; done < repetitions; ++done) accesses_.alone(trial);
      return since(start);
    }
    Picoseconds sum = 0;
    for (Picoseconds done = 0; done < repetitions; ++done) {
      if (only_issue) {
        const Picoseconds start = port_.now();
        accesses_.alone(trial);
        sum += since(start);
        port_.await_all_but(0);
      } else {
        ++round_;
        sum += play_round(trial, 0);
      }
    }
    return sum;
  }

  /// The start spreads along a binomial tree, and the sum of the times returns along a ring. The
  /// leader gets their mean.
  Picoseconds play_round(const Trial& trial, std::size_t index) {
    const std::size_t count = trial.cores.size();
    for (std::size_t step = 1; index + step < count; step *= 2) {
      if (step > index) port_.write_flag({{trial.cores[index + step], start_flag}, stamp()});
    }
    Picoseconds sum = 0;
    if (round_ != last_round && accesses_.acts(trial, index)) {
      const Picoseconds start = port_.now();
      accesses_.together(trial, index, stamp() * laps);
      sum = since(start);
    }
    if (index != 1) sum += receive_sum();
    if (index != 0) send_sum(trial.cores[(index + 1) % count], sum);
    Picoseconds acting = 0;
    for (std::size_t member = 0; member < count; ++member) acting += accesses_.acts(trial, member);
    return sum / std::max<Picoseconds>(acting, 1);
  }

  Picoseconds since(Picoseconds start) { return port_.now() - start - read_time_; }

  [[nodiscard]] FlagValue stamp() const { return FlagValue{trial_} << 24U | round_; }

  /// No flag is written again before it has been read, and each value differs from the one before.
  FlagValue receive(std::uint32_t flag, FlagValue& last) {
    const Watch watch = {{port_.core(), flag}, last, Until::different};
    return last = port_.wait_any(std::span(&watch, 1)).value;
  }
  void receive_start() { round_ = receive(start_flag, last_start_) & 0xffffffU; }
  Picoseconds receive_sum() { return static_cast<Picoseconds>(receive(sum_flag, last_sum_)) >> 16; }
  void send_sum(int core, Picoseconds sum) {
    const FlagValue tag = trial_ << 2U | (round_ == last_round ? 2U : 0U) | (round_ & 1U);
    port_.write_flag({{core, sum_flag}, static_cast<FlagValue>(sum) << 16U | tag});
  }

  P& port_;
  Accesses<P> accesses_;
  Sampling sampling_;
  Picoseconds tick_ = 0;
  Picoseconds read_time_ = 0;
  std::uint32_t trial_ = 0;  ///< Below 2^14, to fit the tag of a sum.
  std::uint32_t round_ = 0;
  FlagValue last_start_ = 0;
  FlagValue last_sum_ = 0;
};

}  // namespace tilecast::mpb::timings

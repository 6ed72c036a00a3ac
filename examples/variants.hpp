// What the two overlap examples share: each runs with blocking calls, with streams, or both ways.
#pragma once

#include <chrono>
#include <cstdio>
#include <string_view>
#include <tilecast/tilecast.hpp>

namespace examples {

enum class Style : bool { blocking, streamed };

struct Outcome {
  tilecast::Duration time;  ///< Of the slowest core.
  bool correct = false;     ///< On all cores.
};

/// Collective: joins what each core found.
inline Outcome outcome(tilecast::Team& world, tilecast::Duration taken, bool correct) {
  return {tilecast::Duration(world.allreduce(taken.count(), tilecast::max)),
          world.allreduce(correct, tilecast::logical_and)};
}

/// The whole of `main`. `solve(world, style)` returns an `Outcome`.
template <class Solve>
int compare_styles(int argc, char** argv, Solve solve) {
  const std::string_view choice = argc > 1 ? argv[1] : "both";
  return tilecast::run([&](tilecast::Team& world) {
    if (argc > 2 || (choice != "blocking" && choice != "streamed" && choice != "both")) {
      if (world.rank() == 0) std::fprintf(stderr, "usage: %s [blocking|streamed|both]\n", argv[0]);
      world.barrier();
      return 2;
    }
    bool correct = true;
    const auto microseconds = [&](const char* name, Style style) {
      if (choice != name && choice != "both") return 0.0;
      const Outcome result = solve(world, style);
      const double time = std::chrono::duration<double, std::micro>(result.time).count();
      if (world.rank() == 0) {
        std::printf("%s: %.1f us, %s\n", name, time, result.correct ? "correct" : "WRONG");
      }
      correct = correct && result.correct;
      return time;
    };
    const double blocking = microseconds("blocking", Style::blocking);
    const double streamed = microseconds("streamed", Style::streamed);
    if (world.rank() == 0 && choice == "both") {
      std::printf("gain in throughput: %+.1f%%\n", 100 * (blocking / streamed - 1));
    }
    return correct ? 0 : 1;
  });
}

}  // namespace examples

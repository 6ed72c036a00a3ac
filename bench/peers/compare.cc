// Prints the table that compares the contestants of run.sh.
//
//   compare UNIT "CONTESTANT..." "OP,OP,... OP,OP,..." < TIMES
//
// Each input line is CONTESTANT ROUND OP BYTES TIME. A name with "mpi" in it is a peer, "floor" is
// the hand-written code, "baseline" is another build of tilecast, and the rest are this build. What
// follows a slash in a name is one of several settings. Each list of operations gets a geometric
// mean.
//
// Times are compared within a round, since the machine drifts between rounds. A cell's speed-up is
// the median ratio against each peer, and then the least of those.
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/results/averages.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

using Names = std::vector<std::string>;

Names split(const std::string& text, char separator) {
  Names parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

bool contains(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

std::string spell_figure(std::optional<double> time) {
  return time ? fmt::format("{:.{}f}", *time, *time < 10 ? 3 : *time < 1000 ? 1 : 0) : "-";
}

std::string spell_ratio(std::optional<double> ratio) {
  return ratio ? fmt::format("{:.2f}", *ratio) : "-";
}

/// All times of one operation at one size.
struct CellTimes {
  std::string op;
  std::uint64_t bytes = 0;
  std::map<std::string, std::map<int, double>> times = {};  ///< By contestant and round.

  [[nodiscard]] std::string size() const { return bytes == 0 ? "" : spell_bytes(bytes); }
  [[nodiscard]] std::string name() const { return bytes == 0 ? op : op + " at " + size(); }

  /// The least median time among `contestants`. With `base`, each time is first divided by that
  /// contestant's in the same round. Empty if they did not run this cell.
  [[nodiscard]] std::optional<double> best(const Names& contestants,
                                           const std::string& base = "") const {
    std::optional<double> least;
    if (!base.empty() && !times.contains(base)) return least;
    for (const auto& [contestant, rounds] : times) {
      if (!contains(contestants, contestant)) continue;
      std::vector<double> samples;
      for (const auto& [round, time] : rounds) {
        samples.push_back(base.empty() ? time : time / time_of(base, round));
      }
      const double middle = median(samples);
      least = std::min(least.value_or(middle), middle);
    }
    return least;
  }

  [[nodiscard]] double time_of(const std::string& contestant, int round) const {
    const std::map<int, double>& rounds = times.at(contestant);
    if (rounds.contains(round)) return rounds.at(round);
    throw std::invalid_argument(
        fmt::format("{} has no time for {} in round {}", contestant, name(), round));
  }
};

/// In the order in which they first appear.
std::vector<CellTimes> read_cells(std::istream& input) {
  std::vector<CellTimes> cells;
  for (std::string line; std::getline(input, line);) {
    std::istringstream fields(line);
    std::string contestant;
    int round = 0;
    CellTimes read;
    double time = 0;
    if (!(fields >> contestant >> round >> read.op >> read.bytes >> time) || time <= 0) {
      throw std::invalid_argument("expected CONTESTANT ROUND OP BYTES TIME, not '" + line + "'");
    }
    const auto known = std::ranges::find(cells, read.name(), &CellTimes::name);
    (known != cells.end() ? *known : cells.emplace_back(read)).times[contestant][round] = time;
  }
  return cells;
}

/// Speed-ups, each with its cell.
class SpeedUps {
 public:
  void add(const CellTimes& cell, std::optional<double> ratio) {
    if (!ratio) return;
    ratios_.push_back(*ratio);
    cells_.push_back(cell.name());
  }

  [[nodiscard]] std::size_t count() const { return ratios_.size(); }
  [[nodiscard]] double mean() const { return geometric_mean(ratios_); }

  void print(const std::string& subject) const {
    if (ratios_.empty()) return;
    const auto least = std::ranges::min_element(ratios_);
    fmt::print("geometric mean {:.2f} over {} {}; least {:.2f} ({})\n", mean(),
               spell_count(count(), "cell"), subject, *least,
               cells_[static_cast<std::size_t>(least - ratios_.begin())]);
  }

 private:
  std::vector<double> ratios_;
  Names cells_;
};

class Comparison {
 public:
  Comparison(const Names& contestants, std::istream& times) : cells_(read_cells(times)) {
    for (const std::string& contestant : contestants) {
      const std::string column = contestant.substr(0, contestant.find('/'));
      if (!contains(columns_, column)) columns_.push_back(column);
      settings_[column].push_back(contestant);
      if (column.find("mpi") != std::string::npos) {
        peers_.push_back(contestant);
      } else if (column == "floor") {
        floors_.push_back(contestant);
      } else if (column != "baseline") {
        ours_.push_back(contestant);
      }
    }
    if (ours_.empty()) throw std::invalid_argument("no contestant is this build of tilecast");
  }

  void print_table(const std::string& unit) const {
    const bool has_floor = contains(columns_, "floor");
    const bool has_baseline = contains(columns_, "baseline");
    const auto print = [](const std::string& entry) { fmt::print(" {:>13}", entry); };
    fmt::print("{:<24}", "times in " + unit);
    for (const std::string& column : columns_) print(column);
    for (const std::string& own : ours_) print(own == ours_[0] ? "speed-up" : '(' + own + ')');
    if (has_floor) print("over floor");
    if (has_baseline) print("vs baseline");
    fmt::print("\n");

    for (const CellTimes& cell : cells_) {
      fmt::print("{:<16} {:>7}", cell.op, cell.size());
      for (const std::string& column : columns_)
        print(spell_figure(cell.best(settings_.at(column))));
      for (const std::string& own : ours_) print(spell_ratio(cell.best(peers_, own)));
      const std::optional<double> share = cell.best(floors_, ours_[0]);
      if (has_floor) print(share ? spell_ratio(1 / *share) : "-");
      if (has_baseline) print(spell_ratio(cell.best({"baseline"}, ours_[0])));
      fmt::print("\n");
    }
  }

  void print_mean_against_peers(const Names& ops) const {
    SpeedUps floor;
    std::size_t count = 0;
    for (const std::string& contestant : ours_) {
      SpeedUps own;
      for (const CellTimes& cell : cells_) {
        if (contains(ops, cell.op)) own.add(cell, cell.best(peers_, contestant));
      }
      own.print("of " + join(ops, ", ") + (contestant == ours_[0] ? "" : " (" + contestant + ')'));
      count = own.count();
    }
    for (const CellTimes& cell : cells_) {
      std::optional<double> best;
      for (const std::string& setting : floors_) best = std::max(best, cell.best(peers_, setting));
      if (contains(ops, cell.op)) floor.add(cell, best);
    }
    if (count > 0 && floor.count() == count) fmt::print("  the floor has {:.2f}\n", floor.mean());
  }

  void print_mean_against_baseline() const {
    SpeedUps own;
    for (const CellTimes& cell : cells_) own.add(cell, cell.best({"baseline"}, ours_[0]));
    own.print("against the baseline");
  }

 private:
  std::vector<CellTimes> cells_;
  Names columns_;
  std::map<std::string, Names> settings_;  ///< The contestants of each column.
  Names peers_;
  Names floors_;
  Names ours_;
};

}  // namespace
}  // namespace tilecast::bench

int main(int argc, char** argv) try {
  using tilecast::bench::split;
  if (argc != 4) throw std::invalid_argument("expected UNIT CONTESTANTS OPERATIONS");
  const tilecast::bench::Comparison comparison(split(argv[2], ' '), std::cin);
  comparison.print_table(argv[1]);
  for (const std::string& ops : split(argv[3], ' ')) {
    comparison.print_mean_against_peers(split(ops, ','));
  }
  comparison.print_mean_against_baseline();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "compare: %s\n", error.what());
  return 2;
}

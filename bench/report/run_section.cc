// Pictures of one run: the mesh with its links coloured by load, and each core's time.
#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <numeric>

#include "bench/report/charts.hpp"
#include "bench/report/report.hpp"
#include "bench/results/wording.hpp"

namespace tilecast::bench {
namespace {

using Split = Statistics::Split;

double total(const Split& split) { return std::accumulate(split.begin(), split.end(), 0.0); }

void add_to(Split& sum, const Split& split) {
  for (std::size_t index = 0; index < sum.size(); ++index) sum[index] += split[index];
}

std::string percent(double part, double whole) {
  const double share = whole > 0 ? 100 * part / whole : 0;
  return share < 99.5 ? fmt::format("{:.2g}%", share) : fmt::format("{:.0f}%", share);
}

std::string shares(const Split& split) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < split.size(); ++index) {
    if (split[index] == 0) continue;
    parts.push_back(
        fmt::format("{} {}", percent(split[index], total(split)), Statistics::activities[index]));
  }
  return join(parts, ", ");
}

Split split_of_all(const Statistics& run) {
  Split sum{};
  for (const Statistics::Core& core : run.cores) add_to(sum, core.split);
  return sum;
}

std::vector<LegendEntry> activity_keys(const Statistics& run) {
  const Split sum = split_of_all(run);
  std::vector<LegendEntry> keys;
  for (std::size_t index = 0; index < sum.size(); ++index) {
    if (sum[index] > 0) keys.push_back(activity_key(Statistics::activities[index]));
  }
  return keys;
}

/// A column whose parts rise from `bottom`. `scale` is pixels for a microsecond.
void stack(Canvas& canvas, const Split& split, double x, double width, double bottom,
           double scale) {
  for (std::size_t index = 0; index < split.size(); ++index) {
    if (split[index] == 0) continue;
    const double height = split[index] * scale;
    bottom -= height;
    canvas.add("<g data-series='{}'>", Statistics::activities[index]);
    canvas.area(activity_key(Statistics::activities[index]), {x, bottom, width, height});
    canvas.add("</g>");
  }
}

class MeshPicture {
 public:
  explicit MeshPicture(const Statistics& run)
      : run_(run),
        pitch_(std::min({(Canvas::width - 2 * Canvas::margin) / (run.columns + 0.5),
                         560 / (run.rows + 0.5), 110.0})),
        side_(pitch_ * 0.44) {
    for (const Statistics::Load& link : run.links) busiest_ = std::max(busiest_, link.busy_us);
  }

  Markup draw(const Heading& heading) {
    draw_grid();
    for (const Statistics::Load& link : run_.links) draw_link(link);
    draw_tiles();
    for (const Statistics::Load& controller : run_.controllers) draw_controller(controller);
    double y = y_of(run_.rows - 1) + 0.75 * pitch_ + 6;
    if (busiest_ > 0) {
      y = canvas_.heat_legend(y, "link busy", "0", percent(busiest_, run_.time_us) + " of the run");
    }
    std::vector<LegendEntry> keys = detailed() ? activity_keys(run_) : std::vector<LegendEntry>{};
    if (!run_.controllers.empty()) keys.push_back({"memory controller", ink});
    return canvas_.finish(heading, canvas_.legend(y, keys));
  }

 private:
  [[nodiscard]] bool detailed() const { return pitch_ >= 16; }
  [[nodiscard]] double x_of(int column) const {
    return Canvas::width / 2 + (column - (run_.columns - 1) / 2.0) * pitch_;
  }
  [[nodiscard]] double y_of(int row) const { return Canvas::top - 4 + (row + 0.75) * pitch_; }

  [[nodiscard]] Markup tip(const std::string& text) const {
    return detailed() ? Markup().add("<title>{}</title>", text) : Markup();
  }

  [[nodiscard]] std::string load_of(const Statistics::Load& load) const {
    return fmt::format("busy {} of the run, with {} bytes\npackets queued for {} in all",
                       percent(load.busy_us, run_.time_us), load.bytes, spell_time(load.queued_us));
  }

  void draw_grid() {
    Markup lines;
    for (int row = 0; row < run_.rows; ++row)
      lines.add("M{} {}H{}", x_of(0), y_of(row), x_of(run_.columns - 1));
    for (int column = 0; column < run_.columns; ++column) {
      lines.add("M{} {}V{}", x_of(column), y_of(0), y_of(run_.rows - 1));
    }
    canvas_.add("<path d='{}' stroke='{}'/>\n", lines, rule_colour);
  }

  /// An arrow on the right-hand side of the grid line. One that wraps round points off the edge.
  void draw_link(const Statistics::Load& link) {
    if (busiest_ == 0) return;
    const auto& clockwise = Statistics::directions;
    const auto turns =
        std::find(clockwise.begin(), clockwise.end(), link.direction) - clockwise.begin();
    const double level = link.busy_us / busiest_;
    const double half = pitch_ * (detailed() ? 0.022 + 0.04 * level : 0.1);
    const double head = pitch_ * 0.1;
    canvas_.add(
        "<path transform='translate({} {})rotate({})' d='M{} {}h{}l{} {}l{} {}h{}z' "
        "fill='{}'>{}</path>\n",
        x_of(link.x), y_of(link.y), 90 * turns, side_ / 2, pitch_ * 0.02, pitch_ - side_ - head,
        head, half, -head, half, side_ + head - pitch_, heat(level),
        tip(fmt::format("{} from {},{}\n{}", link.direction, link.x, link.y, load_of(link))));
  }

  /// Each core is a column of its tile.
  void draw_tiles() {
    std::map<std::pair<int, int>, std::vector<std::size_t>> tiles;
    for (std::size_t core = 0; core < run_.cores.size(); ++core) {
      tiles[{run_.cores[core].x, run_.cores[core].y}].push_back(core);
    }
    for (const auto& [tile, cores] : tiles) {
      const double left = x_of(tile.first) - side_ / 2;
      const double top = y_of(tile.second) - side_ / 2;
      canvas_.add(
          "<rect x='{}' y='{}' width='{}' height='{}' rx='{}' fill='#f4f5f8' stroke='#98a2b3' "
          "stroke-width='{}'/>",
          left, top, side_, side_, side_ / 10, std::min(1.0, side_ / 8));
      if (!detailed()) continue;
      const double gap = side_ / 14;
      const double step = (side_ - gap) / static_cast<double>(cores.size());
      double x = left + gap;
      for (const std::size_t core : cores) {
        const Split& split = run_.cores[core].split;
        canvas_.add("<g>{}", tip(fmt::format("core {} at {},{}\n{}", core, tile.first, tile.second,
                                             shares(split))));
        stack(canvas_, split, x, std::max(step - gap, step / 2), top + side_ - gap,
              (side_ - 2 * gap) / std::max({run_.time_us, total(split), 1e-9}));
        canvas_.add("</g>\n");
        x += step;
      }
    }
  }

  void draw_controller(const Statistics::Load& controller) {
    const double outward = 2 * controller.x < run_.columns ? -1 : 1;
    const double x = x_of(controller.x) + outward * side_ * 0.76;
    const double y = y_of(controller.y) - side_ * 0.76;
    canvas_.add(
        "<g data-series='memory controller' fill='{0}'>{1}<circle cx='{2}' cy='{3}' r='{4}'/>"
        "<path d='M{2} {3}l{5} {6}' stroke='{0}'/></g>\n",
        ink, tip("memory controller\n" + load_of(controller)), x, y, side_ * 0.15,
        -outward * side_ * 0.28, side_ * 0.28);
  }

  const Statistics& run_;
  double pitch_;  ///< From one router to the next.
  double side_;   ///< Of a tile.
  double busiest_ = 0;
  Canvas canvas_;
};

/// A column for each core, or for the mean of several where there are many.
Markup split_chart(const Heading& heading, const Statistics& run) {
  constexpr std::size_t most_columns = 128;
  const std::size_t count = run.cores.size();
  const std::size_t each = (count + most_columns - 1) / most_columns;
  Axis axis{"core", {}};
  std::vector<ChartSeries> series;
  for (const std::string_view activity : Statistics::activities) {
    series.push_back({activity_key(activity)});
  }
  for (std::size_t first = 0; first < count; first += each) {
    const std::size_t last = std::min(count, first + each) - 1;
    Split sum{};
    for (std::size_t core = first; core <= last; ++core) add_to(sum, run.cores[core].split);
    const std::string tip = first == last
                                ? fmt::format("core {}\n{}", first, shares(sum))
                                : fmt::format("cores {} to {}\n{}", first, last, shares(sum));
    for (std::size_t index = 0; index < sum.size(); ++index) {
      const double mean = sum[index] / static_cast<double>(last - first + 1);
      if (mean > 0) series[index].marks.push_back({axis.stops.size(), mean, 0, tip});
    }
    axis.stops.push_back({std::to_string(first), static_cast<double>(first)});
  }
  std::erase_if(series, [](const ChartSeries& one) { return one.marks.empty(); });
  return column_chart(heading, axis, {"time"}, series);
}

}  // namespace

Section run_section(const Statistics& run, const std::string& name) {
  Section section{name, {run.chip.empty() ? "native" : "emulated " + run.chip}, {}, {}};
  if (run.core_count > 0) {
    section.facts.push_back(spell_count(static_cast<std::uint64_t>(run.core_count), "core"));
  }
  section.facts.push_back(spell_time(run.time_us));
  if (run.cycles) section.facts.push_back(spell_count(*run.cycles, "cycle"));
  if (run.cores.empty()) {
    section.facts.emplace_back("only an emulated run has links and time splits to draw");
    return section;
  }
  const Heading mesh{"Load on the links", join(section.facts, " · ")};
  const Heading cores{"Where each core's time went", "in all: " + shares(split_of_all(run))};
  section.panels = {{"mesh", {{"", MeshPicture(run).draw(mesh)}}},
                    {"cores", {{"", split_chart(cores, run)}}}};
  return section;
}

}  // namespace tilecast::bench

// Formats the table of --profile-table.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>

#include "launcher/profile/summary.hpp"

namespace tilecast::launcher {
namespace {

/// A list shows so many by their time, and then so many more by their share of the critical path.
constexpr std::size_t longest_shown = 8;
constexpr std::size_t critical_shown = 4;

double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : 0; }

/// A terminal must not obey the control characters in a name, of ASCII or of Unicode.
std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = [&](std::size_t index) -> unsigned {
      return index < text.size() ? static_cast<unsigned char>(text[index]) : 0xff;
    };
    if (byte(at) == 0xc2 && byte(at + 1) < 0xa0) {
      shown += fmt::format("\\xc2\\x{:02x}", byte(++at));
    } else if (byte(at) < 0x20 || byte(at) == 0x7f) {
      shown += fmt::format("\\x{:02x}", byte(at));
    } else {
      shown += text[at];
    }
  }
  return shown;
}

std::string label_of(const ProfileEntry& entry) {
  const auto& [file, line, function] = entry.place;
  if (file.empty()) return printable(entry.name);
  const std::string place = entry.offset
                                ? fmt::format("{}+{:#x}{}{}", file, *entry.offset,
                                              function.empty() ? "" : " in ", function)
                                : fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line);
  return printable(entry.name + " (" + place + ')');
}

class Table {
 public:
  explicit Table(const ProfileEntry& job) : job_(job) {}

  /// A site's row counts the program's own code before the call as computing.
  void add_list(const char* heading, std::vector<ProfileEntry> entries, bool sites) {
    if (entries.empty()) return;
    text_ +=
        fmt::format("{:>12} {:>6} {:>7} {:>6} {:>6} {:>9} {:>8} {:>10}  {}\n", "us/core", "time",
                    "compute", "copy", "wait", "imbalance", "critical", "count", heading);
    const auto own = [sites](const ProfileEntry& entry) { return sites ? entry.own : 0; };
    std::ranges::stable_sort(entries, std::greater(),
                             [&](const ProfileEntry& entry) { return entry.time() + own(entry); });
    const std::size_t longest = std::min(entries.size(), longest_shown);
    std::ranges::stable_sort(std::span(entries).subspan(longest), std::greater(), critical);
    std::size_t shown = longest;
    while (shown < std::min(entries.size(), longest + critical_shown) &&
           percent(critical(entries[shown]), job_.critical) >= 1) {
      ++shown;
    }
    for (const ProfileEntry& entry : std::span(entries).first(shown)) add_row(entry, own(entry));
    if (shown < entries.size())
      text_ += fmt::format("{:>72} and {} more\n", "", entries.size() - shown);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static double critical(const ProfileEntry& entry) {
    return entry.critical + entry.critical_before;
  }

  void add_row(const ProfileEntry& entry, double own) {
    const double time = entry.time() + own;
    text_ += fmt::format(
        "{:12.3f} {:5.1f}% {:6.1f}% {:5.1f}% {:5.1f}% {:9.2f} {:7.1f}% {:10}  {}\n",
        time / 1e6 / job_.cores, percent(time, job_.time()),
        percent(entry.computing + own, job_.time()), percent(entry.copying, job_.time()),
        percent(entry.waiting, job_.time()), entry.imbalance(),
        percent(critical(entry), job_.critical), entry.count, label_of(entry));
  }

  const ProfileEntry& job_;
  std::string text_;
};

}  // namespace

std::string profile_table(const ProfileSummary& summary) {
  const ProfileEntry& job = summary.job;
  std::vector<ProfileEntry> sites = summary.sites;
  if (job.own > 0) {
    ProfileEntry& end = sites.emplace_back();
    end.name = "(the end of the program)";
    end.count = job.count;
    end.own = job.own;
    end.critical_before = job.critical_before;
  }
  Table table(job);
  table.add_list("region", summary.regions, false);
  table.add_list("call, with the computing before it", std::move(sites), true);
  return fmt::format(
      "tilecast: profile of {} {} over {:.3f} us: {:.1f}% computing, {:.1f}% copying, {:.1f}% "
      "waiting\n{}",
      job.cores, job.cores == 1 ? "core" : "cores", job.critical / 1e6,
      percent(job.computing, job.time()), percent(job.copying, job.time()),
      percent(job.waiting, job.time()), table.text());
}

}  // namespace tilecast::launcher

#include "cli/tuning/table.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "base/files/files.hpp"
#include "base/text/size.hpp"
#include "collectives/registry/spec.hpp"
#include "collectives/schedule/spec_text.hpp"

namespace tilecast::cli {
namespace {

using collectives::Op;
using emulator::canonical;
using emulator::Entry;

constexpr std::string_view chip_prefix = "chip.";

constexpr const char* heading =
    R"(# A tuning table from `tilecast tune`, for --tuning. It may be edited.
#
# Under [COLLECTIVE.CORES], each line gives a size in bytes and what `auto` runs at that size.
# Between two sizes it runs what both agree on. Elsewhere the planner decides.
)";

[[noreturn]] void refuse(const std::string& origin, const std::string& reason) {
  throw std::invalid_argument(origin + ": " + reason);
}

std::string quote(std::string_view words) { return std::string(collectives::quoted(words).view()); }

std::string progress_name(bool offload) { return offload ? "engine" : "core"; }

std::string size_key(std::uint64_t bytes) {
  if (bytes == 0 || bytes % 1024 != 0) return std::to_string(bytes);
  return bytes % (1U << 20U) == 0 ? std::to_string(bytes >> 20U) + 'M'
                                  : std::to_string(bytes >> 10U) + 'K';
}

/// Each key of the chip as a line of TOML, such as "core.clock_mhz = 1000".
std::vector<std::string> lines_of(const emulator::Description& chip) {
  const std::string file = print_chip(chip);
  std::vector<std::string> lines;
  std::string table;
  for (std::optional<std::string_view> rest = file; rest;) {
    const auto [line, after] = collectives::split_at(*rest, '\n');
    if (line.starts_with('[')) {
      table = std::string(line.substr(1, line.size() - 2)) + '.';
    } else if (!line.empty()) {
      lines.push_back(table + std::string(line));
    }
    rest = after;
  }
  return lines;
}

/// The others say how the chip is modelled, or what lies beyond it.
bool describes_the_chip(const std::string& line) {
  return std::ranges::none_of(std::array{"format ", "network.model ", "flit.", "link."},
                              [&](const char* start) { return line.starts_with(start); });
}

/// A newer file is to be refused for its format, and not for some key that this release lacks.
void check_format(const std::vector<Entry>& entries, const std::string& origin) {
  const auto entry = std::ranges::find_if(
      entries, [](const Entry& each) { return canonical(each.key) == "format"; });
  if (entry == entries.end()) {
    refuse(origin, "this is no tuning table, since it has no line 'format = 1' at its top");
  }
  if (entry->value != std::to_string(TuningTable::format)) {
    refuse(entry->origin, "this release reads tuning tables of format 1, and not of format " +
                              quote(entry->value));
  }
}

std::string checked_spec(Op op, const Entry& entry, const collectives::Registry& registry) {
  std::string typed = entry.value;
  std::erase_if(typed, [](char letter) { return letter == ' ' || letter == '\t'; });
  base::Text error;
  const std::optional<collectives::Choice> choice = parse_spec(op, typed, error, registry);
  if (!choice) refuse(entry.origin, std::string(error.view()));
  if (choice->algorithm != nullptr && choice->algorithm->protocol != collectives::Protocol::slots) {
    refuse(entry.origin, quote(choice->algorithm->name) +
                             " has a protocol of its own, so auto cannot run it; use --algo");
  }
  return std::string(print_spec(*choice).view());
}

}  // namespace

TuningTable TuningTable::load(const std::string& path, const collectives::Registry& registry) {
  return parse(base::read_file(path), path, registry);
}

TuningTable TuningTable::parse(std::string_view text, const std::string& origin,
                               const collectives::Registry& registry) {
  if (text.find('\0') != std::string_view::npos) {
    refuse(origin, "a tuning table is UTF-8 text, and this is UTF-16 or binary");
  }
  const std::vector<Entry> entries = emulator::read_entries(text, origin);
  check_format(entries, origin);
  TuningTable table;
  table.origin_ = origin;
  table.registry_ = &registry;
  for (const Entry& entry : entries) table.read(entry);
  if (table.chip_.empty()) refuse(origin, "a tuning table needs a [chip], with at least its name");

  std::map<int, std::size_t> counts;
  for (const auto& [point, entry] : table.entries_) {
    if (++counts[point.cores] <= most_points) continue;
    refuse(origin, "a tuning table has at most " + std::to_string(most_points) +
                       " points for each core count");
  }
  return table;
}

void TuningTable::read(const Entry& entry) {
  const std::string key = canonical(entry.key);
  if (key.starts_with(chip_prefix)) {
    emulator::Description any;
    chip_.push_back({key.substr(chip_prefix.size()), entry.value, entry.origin});
    assign(any, chip_.back());
  } else if (key == "progress") {
    offload_ = canonical(entry.value) == "engine";
    if (canonical(entry.value) != progress_name(offload_)) {
      refuse(entry.origin, "progress must be core or engine, not " + quote(entry.value));
    }
  } else if (key != "format") {
    read_point(entry);
  }
}

void TuningTable::read_point(const Entry& entry) {
  std::string key = canonical(entry.key);
  std::ranges::replace(key, '_', '-');
  const auto [name, numbers] = collectives::split_at(key, '.');
  const auto [cores, size] = collectives::split_at(numbers.value_or(""), '.');
  if (!size) {
    refuse(entry.origin, "there is no key " + quote(entry.key) +
                             "; a tuning table has format, progress, [chip], and sizes under "
                             "headings such as [allreduce.48]");
  }
  base::Text error;
  const std::optional<Op> op = collectives::parse_op(name, error);
  if (!op) refuse(entry.origin, std::string(error.view()));
  const std::uint64_t count = base::parse_size(cores).value_or(0);
  if (count < 1 || count > emulator::max_cores) {
    refuse(entry.origin, "the heading's core count must be from 1 to " +
                             std::to_string(emulator::max_cores) + ", not " + quote(cores));
  }
  const std::optional<std::uint64_t> bytes = base::parse_size(*size);
  if (!bytes) refuse(entry.origin, quote(*size) + " is no size; write one such as 96 or 4K");
  if ((*bytes == 0) != (op == Op::barrier)) {
    refuse(entry.origin, "a barrier has the size 0, and every other collective a larger one");
  }
  const TunedPoint point{*op, static_cast<int>(count), *bytes};
  if (!entries_.emplace(point, TableEntry{checked_spec(*op, entry, *registry_), entry.origin})
           .second) {
    refuse(entry.origin, "this heading already has the size " + size_key(*bytes));
  }
}

std::string TuningTable::print(const emulator::Description& chip, bool offload,
                               const std::map<TunedPoint, TunedSpec>& points) {
  std::string file = heading;
  file +=
      "format = " + std::to_string(format) + "\nprogress = \"" + progress_name(offload) + "\"\n";
  std::string section;
  for (const auto& [point, tuned] : points) {
    const std::string own = std::string(op_name(point.op)) + '.' + std::to_string(point.cores);
    if (own != section) file += "\n[" + own + "]\n";
    section = own;
    file += size_key(point.bytes) + " = \"" + tuned.spec + '"' +
            (tuned.remark.empty() ? "" : "  # " + tuned.remark) + '\n';
  }
  file += "\n# A job's chip must have these values. Remove a line to allow any value of its key.\n";
  file += "[chip]\n";
  for (const std::string& line : lines_of(chip)) {
    if (describes_the_chip(line)) file += line + '\n';
  }
  return file;
}

void TuningTable::require_for(const emulator::Description& chip, bool offload) const {
  const std::vector<std::string> actual = lines_of(chip);
  for (const Entry& entry : chip_) {
    emulator::Description wanted = chip;
    assign(wanted, entry);
    const std::vector<std::string> lines = lines_of(wanted);
    const auto [own, job] = std::ranges::mismatch(lines, actual);
    if (own == lines.end()) continue;
    refuse(entry.origin, "the table was made for another chip: it has " + *own +
                             ", and this job has " + *job + "; run 'tilecast tune' for this one");
  }
  if (offload != offload_) {
    refuse(origin_, "the table was made for --progress " + progress_name(offload_) +
                        ", and this job has --progress " + progress_name(offload));
  }
}

std::vector<std::string> TuningTable::algorithms_for(int cores) const {
  std::vector<std::string> parts;
  std::optional<Op> last;
  for (const auto& [point, entry] : entries_) {
    if (point.cores != cores) continue;
    if (last != point.op) parts.emplace_back(op_name(point.op));
    parts.back() += (last != point.op ? '@' : ' ') + std::to_string(point.bytes) + '=' + entry.spec;
    last = point.op;
  }
  return parts;
}

std::set<int> TuningTable::core_counts() const {
  std::set<int> counts;
  for (const auto& [point, entry] : entries_) counts.insert(point.cores);
  return counts;
}

}  // namespace tilecast::cli

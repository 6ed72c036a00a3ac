// Picks the marked lines out of a log, and checks each value before the emulator can meet it.
#include "bench/calibrate/table.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <stdexcept>
#include <utility>

#include "mpb/timings/format.hpp"
#include "mpb/timings/timings.hpp"

namespace tilecast::bench::calibration {
namespace {

namespace timings = mpb::timings;

constexpr std::size_t most_timings = 1000;
constexpr int longest_side = 4096;

struct Line {
  std::string where;
  std::vector<std::string_view> words;

  [[noreturn]] void refuse(const std::string& reason) const {
    throw std::invalid_argument(where + ": " + reason);
  }
  [[nodiscard]] std::string_view word(std::size_t index) const {
    if (index >= words.size()) refuse("the line ends too soon");
    return words[index];
  }
  [[nodiscard]] std::int64_t number(std::string_view text, std::int64_t least,
                                    std::int64_t most) const {
    std::int64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(end - text.size(), end, value);
    if (error != std::errc{} || stop != end || value < least || value > most) {
      refuse("expected a whole number from " + std::to_string(least) + " to " +
             std::to_string(most) + ", not '" + std::string(text) + "'");
    }
    return value;
  }
  /// Of a line that has a name and one value.
  [[nodiscard]] std::string_view value() const {
    if (words.size() > 2) refuse("unexpected '" + std::string(words[2]) + "'");
    return word(1);
  }
};

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  constexpr std::string_view blanks(" \t\0\xc2\xa0", 5);  // The last two are a no-break space.
  // The mark may be coloured, as by grep, and a terminal program may end a line with an escape
  // sequence. That of a colour ends at its first letter.
  while (text.starts_with("\x1b[")) {
    text.remove_prefix(std::min(text.find_first_not_of("0123456789;", 2), text.size() - 1) + 1);
  }
  text = text.substr(0, text.find('\x1b'));
  for (std::size_t at = 0; (at = text.find_first_not_of(blanks, at)) != std::string_view::npos;) {
    words.push_back(text.substr(at, text.find_first_of(blanks, at) - at));
    at += words.back().size();
  }
  return words;
}

/// From `format` to `end`. A table that a reset of the board cut short gives way to the next.
std::vector<Line> lines_of(std::string_view log, const std::string& origin) {
  if (log.starts_with("\xff\xfe") || log.starts_with("\xfe\xff")) {
    throw std::invalid_argument(origin + ": this is UTF-16; save the log as UTF-8");
  }
  std::vector<Line> lines;
  bool complete = false;
  const char newline = log.find('\n') == std::string_view::npos ? '\r' : '\n';
  int number = 1;
  for (std::size_t at = 0, end = 0; at < log.size(); at = end + 1) {
    end = std::min(log.find_first_of("\r\n", at), log.size());
    const std::string_view text = log.substr(at, end - at);
    const int own_number = number;
    if (end < log.size() && log[end] == newline) ++number;
    const std::size_t mark = text.rfind(timings::line_mark);
    if (mark == std::string_view::npos) continue;
    Line line = {origin + ':' + std::to_string(own_number),
                 words_of(text.substr(mark + timings::line_mark.size()))};
    if (line.words.empty()) continue;
    if (line.words[0] == "format") {
      if (complete) line.refuse("a second table starts here; keep only one in the file");
      lines.clear();
    } else if (lines.empty() || complete) {
      continue;
    }
    complete = line.words[0] == "end";
    lines.push_back(std::move(line));
  }
  if (lines.empty()) {
    throw std::invalid_argument(origin + ": no line has 'timings: format', which starts a table");
  }
  if (lines[0].value() != std::to_string(timings::format)) {
    lines[0].refuse("the table has format " + std::string(lines[0].value()) +
                    ", and this release reads format " + std::to_string(timings::format));
  }
  if (!complete) lines.back().refuse("the table is cut short: no 'timings: end' follows this line");
  return lines;
}

class Parser {
 public:
  Parser(std::vector<Line> lines, std::string origin)
      : lines_(std::move(lines)), origin_(std::move(origin)) {}

  Table parse() {
    check_sum();
    read_description();
    for (const Line& line : std::span(lines_).subspan(1, lines_.size() - 2)) read(line);
    if (table_.tiles.size() != static_cast<std::size_t>(table_.cores)) {
      single("cores").refuse("the table has tiles for " + std::to_string(table_.tiles.size()) +
                             " cores");
    }
    if (table_.timings.empty()) lines_.back().refuse("the table has no timings");
    return std::move(table_);
  }

 private:
  /// A table that was edited on purpose ends without its checksum.
  void check_sum() const {
    const Line& end = lines_.back();
    if (end.words.size() == 1) return;
    timings::Checksum sum;
    for (const Line& line : std::span(lines_).first(lines_.size() - 1)) {
      for (const std::string_view word : line.words) sum.add(word);
    }
    if (end.value() != std::to_string(sum.value())) {
      end.refuse(
          "the checksum is wrong, so characters or lines of the table were lost or changed; "
          "capture it again, or if you edited it, remove the number after 'end'");
    }
  }

  const Line* find(std::string_view name) {
    const Line* found = nullptr;
    for (const Line& line : lines_) {
      if (line.words[0] != name) continue;
      if (found != nullptr) line.refuse(std::string(name) + " was given at " + found->where);
      found = &line;
    }
    described_.push_back(name);
    return found;
  }
  const Line& single(std::string_view name) {
    if (const Line* line = find(name)) return *line;
    throw std::invalid_argument(origin_ + ": the table has no line '" + std::string(name) + "'");
  }
  int number(std::string_view name, std::int64_t least, std::int64_t most) {
    const Line& line = single(name);
    return static_cast<int>(line.number(line.value(), least, most));
  }

  void read_description() {
    table_.cores = number("cores", 2, most_cores);
    table_.line_bytes = static_cast<std::uint32_t>(number("line", 32, mpb::max_line_bytes));
    table_.mpb_bytes = static_cast<std::uint32_t>(number("mpb", timings::least_mpb_bytes, 1 << 24));
    table_.buffer_bytes = static_cast<std::uint64_t>(
        number("buffer", timings::least_buffer_bytes, timings::most_buffer_bytes));
    table_.capabilities = {.dma_ports = number("dma-ports", 0, 4),
                           .remote_memory = number("remote-memory", 0, 1) != 0,
                           .atomics = number("atomics", 0, 1) != 0,
                           .multicast = number("multicast", 0, 1) != 0};
    if (table_.capabilities.multicast && table_.capabilities.dma_ports == 0) {
      single("multicast").refuse("the emulator has multicast only with DMA");
    }
    const Line& topology = single("topology");
    const auto kind = std::ranges::find(timings::topology_names, topology.value()) -
                      timings::topology_names.begin();
    if (kind == std::ssize(timings::topology_names)) {
      topology.refuse("there is no topology '" + std::string(topology.value()) + "'");
    }
    table_.topology = {static_cast<mpb::Topology::Kind>(kind), number("columns", 1, longest_side),
                       number("rows", 1, longest_side)};
    if (find("network") != nullptr) table_.network = number("network", 0, 1);
  }

  void read(const Line& line) {
    const std::string_view name = line.words[0];
    if (std::ranges::count(described_, name) != 0) return;
    if (name == "tiles") return read_tiles(line, table_.tiles);
    if (name == "controllers") return read_tiles(line, table_.controllers);
    if (name == "dead-link") {
      if (line.words.size() != 3) line.refuse("a dead link has two routers");
      return read_tiles(line, table_.dead_links);
    }
    const auto kind = std::ranges::find(timings::kind_names, name) - timings::kind_names.begin();
    if (kind == std::ssize(timings::kind_names)) {
      line.refuse("no line of a table starts with '" + std::string(name) + "'");
    }
    read_timing(line, static_cast<timings::Kind>(kind));
  }

  void read_tiles(const Line& line, std::vector<mpb::Tile>& tiles) const {
    // In shared memory, a tile only says which cores share a cache.
    const bool in_grid = table_.topology.has_links();
    const int columns = in_grid ? table_.topology.columns : longest_side;
    const int rows = in_grid ? table_.topology.rows : longest_side;
    for (const std::string_view word : std::span(line.words).subspan(1)) {
      const std::size_t comma = word.find(',');
      if (comma == std::string_view::npos) {
        line.refuse("expected a tile such as 3,1, not '" + std::string(word) + "'");
      }
      if (tiles.size() == most_cores) line.refuse("there are too many tiles");
      tiles.push_back({static_cast<int>(line.number(word.substr(0, comma), 0, columns - 1)),
                       static_cast<int>(line.number(word.substr(comma + 1), 0, rows - 1))});
    }
  }

  void read_timing(const Line& line, timings::Kind kind) {
    constexpr std::int64_t minute = 60'000'000'000'000;
    if (line.word(2) != "bytes" || line.word(4) != "ps" || line.word(5) != "cores") {
      line.refuse("expected a timing such as 'put 32 bytes 91000 ps cores 0 1'");
    }
    const auto bytes = line.number(line.word(1), 0, timings::most_buffer_bytes);
    Timing timing = {{kind, static_cast<std::uint32_t>(bytes), {}},
                     line.number(line.word(3), 1, minute)};
    for (const std::string_view word : std::span(line.words).subspan(6)) {
      timing.trial.cores.add(static_cast<int>(line.number(word, 0, table_.cores - 1)));
    }
    if (timing.trial.cores.size() != line.words.size() - 6) {
      line.refuse("a timing names each core once, and at most " +
                  std::to_string(timings::max_members));
    }
    mpb::Chip chip;
    chip.mpb_bytes = table_.mpb_bytes;
    chip.line_bytes = table_.line_bytes;
    chip.capabilities = table_.capabilities;
    if (!timing.trial.suits(chip, table_.buffer_bytes)) {
      line.refuse("the chip that the table describes cannot have run this");
    }
    if (table_.timings.size() == most_timings) line.refuse("there are too many timings");
    table_.timings.push_back(timing);
  }

  std::vector<Line> lines_;
  std::string origin_;
  std::vector<std::string_view> described_;  ///< The names of the lines that have one value.
  Table table_;
};

}  // namespace

Table parse_table(std::string_view log, const std::string& origin) {
  return Parser(lines_of(log, origin), origin).parse();
}

}  // namespace tilecast::bench::calibration

#include "bench/validate/csv.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "emulator/chip/keys.hpp"

namespace tilecast::bench {
namespace {

using Fields = std::vector<std::string>;
using emulator::canonical;

Fields split(const std::string& line, char separator) {
  const boost::escaped_list_separator<char> syntax("", std::string(1, separator), "\"");
  Fields fields;
  for (const std::string& field :
       boost::tokenizer<boost::escaped_list_separator<char>>(line, syntax)) {
    fields.push_back(boost::trim_copy(field));
  }
  return fields;
}

std::optional<double> number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::optional<int> integer_in(std::string_view text, int least, int most) {
  const std::optional<double> number = number_in(text);
  if (!number || !(*number >= least && *number <= most) || *number != static_cast<int>(*number)) {
    return std::nullopt;
  }
  return static_cast<int>(*number);
}

struct Header {
  std::size_t shape = 0;
  char separator = ',';
  Fields names;
  Fields missing;
  std::size_t found = 0;
};

/// The reading of the line that has a whole shape, or else the most of one.
Header read_header(const std::string& line, std::span<const std::string_view> shapes) {
  Header best;
  for (const char separator : {',', ';', '\t', '|'}) {
    Fields names = split(line, separator);
    for (std::string& name : names) {
      name = canonical(name);
      std::ranges::replace(name, ' ', '_');
    }
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
      Header header{shape, separator, names, split(std::string(shapes[shape]), ',')};
      header.found = std::erase_if(header.missing, [&](const std::string& column) {
        return std::ranges::count(names, column) != 0;
      });
      if (header.missing.empty()) return header;
      if (header.found > best.found) best = header;
    }
  }
  return best;
}

[[noreturn]] void refuse_header(const std::string& file, const Header& nearest,
                                std::span<const std::string_view> shapes) {
  std::string message = file + ": ";
  if (nearest.found > nearest.missing.size()) {
    throw std::invalid_argument(message + "the header lacks the column " + nearest.missing.front() +
                                "; such a table has " + std::string(shapes[nearest.shape]));
  }
  message += "no line names the columns of a table, which are one of";
  for (const std::string_view shape : shapes) message += "\n  " + std::string(shape);
  throw std::invalid_argument(message);
}

CsvRow::Cells cells_of(const Header& header, Fields fields, const std::string& where) {
  while (fields.size() > header.names.size() && fields.back().empty()) fields.pop_back();
  if (fields.size() > header.names.size()) {
    throw std::invalid_argument(where + ": the row has " + std::to_string(fields.size()) +
                                " cells, and the header " + std::to_string(header.names.size()));
  }
  fields.resize(header.names.size());
  CsvRow::Cells cells;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const auto [cell, fresh] = cells.emplace(header.names[index], fields[index]);
    if (!fresh && !cell->first.empty() && cell->second != fields[index]) {
      throw std::invalid_argument(where + ": two columns are named " + cell->first);
    }
  }
  return cells;
}

}  // namespace

const std::string& CsvRow::text(std::string_view column) const {
  return cells_.find(column)->second;
}

void CsvRow::refuse(std::string_view column, const std::string& allowed) const {
  throw std::invalid_argument(file_ + ':' + std::to_string(line_) + ": " + std::string(column) +
                              " must be " + allowed + ", not '" + text(column) + "'");
}

std::string_view CsvRow::word(std::string_view column,
                              std::initializer_list<std::string_view> allowed) const {
  std::string list;
  for (const std::string_view word : allowed) {
    if (canonical(word) == canonical(text(column))) return word;
    list += (list.empty() ? "one of " : ", ") + std::string(word);
  }
  refuse(column, list);
}

double CsvRow::positive(std::string_view column, double most) const {
  const std::optional<double> number = number_in(text(column));
  if (number && *number >= 1e-6 && *number <= most) return *number;
  refuse(column, "a number from 0.000001 to " + std::to_string(static_cast<std::int64_t>(most)) +
                     ", with a decimal point and no other separator");
}

int CsvRow::integer(std::string_view column, int least, int most) const {
  // A spreadsheet may write 1024 as 1.024, and 1000 as 1.000.
  const std::optional<int> number = integer_in(text(column), least, most);
  if (number && !text(column).ends_with(".000")) return *number;
  refuse(column, "a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
                     ", with no separator");
}

mpb::Tile CsvRow::pair(std::string_view column, char separator, int least) const {
  constexpr int most = 1023;
  const Fields parts = split(canonical(text(column)), separator);
  if (parts.size() == 2) {
    const std::optional<int> x = integer_in(parts[0], least, most);
    const std::optional<int> y = integer_in(parts[1], least, most);
    if (x && y) return {*x, *y};
  }
  refuse(column, std::string("two numbers, such as 2") + separator + '3');
}

Csv parse_csv(std::string_view text, const std::string& file,
              std::span<const std::string_view> shapes) {
  if (text.find('\0') != std::string_view::npos) {
    throw std::invalid_argument(file + ": a table is CSV in UTF-8, and this is UTF-16 or binary");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::istringstream lines{std::string(text)};
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  Csv csv;
  Header header;
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line, line_end);) {
    ++number;
    if (line.starts_with('#')) continue;
    if (header.found == 0 || !header.missing.empty()) {
      Header next = read_header(line, shapes);
      if (next.found > header.found || (next.found > 0 && next.missing.empty()))
        header = std::move(next);
      continue;
    }
    const Fields fields = split(line, header.separator);
    if (std::ranges::all_of(fields, &std::string::empty)) continue;
    csv.rows.emplace_back(file, number,
                          cells_of(header, fields, file + ':' + std::to_string(number)));
  }
  if (header.found == 0 || !header.missing.empty()) refuse_header(file, header, shapes);
  if (csv.rows.empty()) throw std::invalid_argument(file + ": the table has no rows");
  csv.shape = header.shape;
  return csv;
}

}  // namespace tilecast::bench

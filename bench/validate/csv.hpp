// A table of measurements in CSV, as people and spreadsheets save it. What is wrong in it throws
// std::invalid_argument, with the file, the line and the column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mpb/topology/route.hpp"

namespace tilecast::bench {

class CsvRow {
 public:
  /// By the column's name.
  using Cells = std::map<std::string, std::string, std::less<>>;

  CsvRow(std::string file, std::size_t line, Cells cells)
      : file_(std::move(file)), line_(line), cells_(std::move(cells)) {}

  [[nodiscard]] std::size_t line() const { return line_; }
  /// For a column that a table may lack, or leave empty.
  [[nodiscard]] bool has(std::string_view column) const {
    return cells_.contains(column) && !text(column).empty();
  }
  [[nodiscard]] const std::string& text(std::string_view column) const;
  /// Whichever of `allowed` the cell spells, in any letter case.
  [[nodiscard]] std::string_view word(std::string_view column,
                                      std::initializer_list<std::string_view> allowed) const;
  [[nodiscard]] double positive(std::string_view column, double most = 1e15) const;
  [[nodiscard]] int integer(std::string_view column, int least, int most) const;
  /// Such as 3:4, or 8x7 with the separator 'x'.
  [[nodiscard]] mpb::Tile pair(std::string_view column, char separator, int least) const;
  [[noreturn]] void refuse(std::string_view column, const std::string& allowed) const;

 private:
  std::string file_;
  std::size_t line_;
  Cells cells_;
};

struct Csv {
  std::size_t shape = 0;  ///< An index into the shapes that it was read with.
  std::vector<CsvRow> rows;
};

/// Each of `shapes` lists the columns of one kind of table, with commas between them. The header is
/// the first line that has all columns of one, in any order and among others. Empty rows and those
/// that begin with # are skipped.
Csv parse_csv(std::string_view text, const std::string& file,
              std::span<const std::string_view> shapes);

}  // namespace tilecast::bench

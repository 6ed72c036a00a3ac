// A study is the rows that differ only in their series and along some dimensions. An operation's
// series are its algorithms, and a program's are also its chips and its options. This class cuts
// the rows into the slices that charts show, and finds the words for them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "bench/report/dimensions.hpp"
#include "bench/report/grouping.hpp"
#include "bench/report/report.hpp"

namespace tilecast::bench {

inline constexpr std::string_view automatic = "auto";

/// The rows of one chart, and the words for what they have in common.
struct Slice {
  std::vector<std::size_t> rows;
  std::vector<std::string> phrases;
};

/// The rows of each chart of a panel. Within a group they differ only in the `free` dimensions,
/// and unless `by_series` in their series.
struct Slicing {
  std::vector<std::size_t> free;
  bool by_series = false;
  Groups groups;

  /// Drops the other rows, and then the groups that are empty.
  void keep_rows(const std::function<bool(std::size_t)>& is_kept);
};

class Study {
 public:
  /// `host` is that of the native rows, if there are any.
  Study(std::vector<Row> rows, std::string host);

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  [[nodiscard]] bool of_program() const { return rows_.front().point.op == program_op; }
  [[nodiscard]] std::size_t series_count() const { return keys_.size(); }
  /// A series looks the same throughout the study.
  [[nodiscard]] const LegendEntry& key_of(std::size_t row) const { return keys_[series_of_[row]]; }
  /// Such as "time", or "time in solve".
  [[nodiscard]] Quantity time(bool logarithmic) const;

  /// Without panels or a table.
  [[nodiscard]] Section empty_section() const;
  [[nodiscard]] Heading heading(const std::string& topic, const Slice& slice) const;

  /// Leaves out the groups whose rows all lie at one place, unless no dimension is free.
  [[nodiscard]] Slicing slice_all_series(DimensionRange free) const;
  [[nodiscard]] Slicing slice_each_series(const std::vector<std::size_t>& free) const;
  [[nodiscard]] bool varies(std::size_t dimension, const std::vector<std::size_t>& rows) const;

  /// One chart for each group. If there are too many, those drawn are evenly spaced.
  void add_panel(Section& section, const std::string& topic, Slicing slicing,
                 const std::function<Markup(const Slice&)>& draw) const;

 private:
  void name_series();
  /// The host and the chips on which these rows ran.
  [[nodiscard]] std::vector<std::string> machines_of(const std::vector<std::size_t>& rows) const;

  std::vector<Row> rows_;
  std::string host_;
  std::map<std::string, std::string> chip_names_;  ///< By `Point::chip`.
  std::vector<Dimension> dimensions_;
  Grouping grouping_;
  std::vector<LegendEntry> keys_;       ///< By series.
  std::vector<std::size_t> series_of_;  ///< By row.
  std::string subject_;
  std::string where_;
  std::vector<std::string> facts_;       ///< For the page and for each chart.
  std::vector<std::string> page_facts_;  ///< Paths and commands, which have no place in a paper.
};

}  // namespace tilecast::bench

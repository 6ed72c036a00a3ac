// A table of measurements: refused with a message, or rows that each have something to compare.
#include <stdexcept>

#include "bench/validate/tables.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  try {
    const auto rows = tilecast::bench::parse_table(text, "fuzz.csv");
    require(!rows.empty(), "a table has rows");
    for (const auto& row : rows) require(row.measured > 0 && row.line > 1, "a row has a value");
  } catch (const std::invalid_argument& refusal) {
    require(std::string_view(refusal.what()).starts_with("fuzz.csv"), "a refusal names the file");
  }
}

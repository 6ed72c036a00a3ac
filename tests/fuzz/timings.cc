// A log with a timings table: refused with a message, or trials that stay within their chip.
#include <stdexcept>

#include "bench/calibrate/table.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  try {
    const auto table = tilecast::bench::calibration::parse_table(text, "fuzz.log");
    require(table.tiles.size() == static_cast<std::size_t>(table.cores), "each core has a tile");
    require(!table.timings.empty(), "a table has timings");
    for (const auto& [trial, time] : table.timings) {
      require(time > 0 && trial.cores.size() > 0, "a timing has a time and a core");
      require(trial.private_bytes() <= table.buffer_bytes, "a trial fits the buffer");
      for (const int core : trial.cores) require(core >= 0 && core < table.cores, "a core exists");
    }
  } catch (const std::invalid_argument& refusal) {
    require(std::string_view(refusal.what()).starts_with("fuzz.log"), "a refusal names the file");
  }
}

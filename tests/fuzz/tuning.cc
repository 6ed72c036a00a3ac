// A tuning table: refused with a message, or text for the cores in which every spec parses.
#include <optional>
#include <stdexcept>
#include <string>

#include "cli/tuning/table.hpp"
#include "collectives/registry/spec.hpp"
#include "collectives/schedule/spec_text.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  using namespace tilecast::collectives;
  try {
    const auto table = tilecast::cli::TuningTable::parse(text, "fuzz.toml");
    for (const std::string& part : table.algorithms_for(4)) {
      require(part.find(';') == std::string::npos, "a part has no separator in it");
      tilecast::base::Text error;
      const Halves halves = split_at(part, '@');
      const std::optional<Op> op = parse_op(halves.before, error);
      require(op && halves.after, "a part begins with its collective");
      for (std::optional rest = halves.after; op && rest; rest = split_at(*rest, ' ').after) {
        const std::optional spec = split_at(split_at(*rest, ' ').before, '=').after;
        require(spec && parse_spec(*op, *spec, error), "each size has a spec");
      }
    }
    table.require_for({}, false);
  } catch (const std::invalid_argument& refusal) {
    require(std::string_view(refusal.what()).starts_with("fuzz.toml"), "a refusal names the file");
  }
}

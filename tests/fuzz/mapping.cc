// A line of /proc/self/maps: what is accepted is a range that is not empty.
#include <optional>

#include "base/host/mappings.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  const std::optional<tilecast::base::Mapping> mapping = tilecast::base::parse_mapping(text);
  require(!mapping || mapping->contains(mapping->begin), "a mapping holds its first byte");
}

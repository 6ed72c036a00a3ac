// RCCE's host files: refused with the file's name, or as many distinct, sorted ids as asked for.
#include "cli/rccerun/host_file.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "tests/fuzz/target.hpp"

void fuzz(std::string_view text) {
  try {
    const std::vector<int> ids = tilecast::cli::parse_host_file(text, "the-file", 3, 47);
    require(ids.size() == 3 && ids.front() >= 0 && ids.back() <= 47, "the ids are on the chip");
    require(std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end(), "the ids rise");
  } catch (const std::invalid_argument& refusal) {
    require(std::string_view(refusal.what()).find("the-file") != text.npos,
            "a refusal names the file");
  }
}

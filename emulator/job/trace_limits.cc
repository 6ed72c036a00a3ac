#include "emulator/job/trace_limits.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <stdexcept>
#include <string>

namespace tilecast::emulator {

void TraceLimits::add_cores(std::string_view text) {
  const auto parse = [](std::string_view part) {
    int core = -1;
    const auto [end, error] = std::from_chars(part.begin(), part.end(), core);
    return error == std::errc() && end == part.end() ? core : -1;
  };
  const std::size_t dash = text.find('-');
  const CoreRange range = {parse(text.substr(0, dash)), parse(text.substr(dash + 1))};
  if (range.first < 0 || range.last < range.first) {
    throw std::invalid_argument("expected cores and rising ranges of them, such as 0,8-15");
  }
  if (range_count_ == ranges_.size()) {
    throw std::invalid_argument("it takes at most " + std::to_string(ranges_.size()) + " ranges");
  }
  ranges_[range_count_++] = range;
}

void TraceLimits::add_name(std::string_view name) {
  if (name.empty()) throw std::invalid_argument("expected names, such as allreduce,halo");
  if (name.size() >= names_.size() - name_bytes_) {
    throw std::invalid_argument("the names must together be shorter than " +
                                std::to_string(names_.size()) + " bytes");
  }
  name_bytes_ += name.copy(&names_[name_bytes_], name.size()) + 1;
}

bool TraceLimits::shows_core(int core) const {
  return range_count_ == 0 ||
         std::ranges::any_of(std::span(ranges_).first(range_count_), [core](CoreRange range) {
           return range.first <= core && core <= range.last;
         });
}

int TraceLimits::last_core() const {
  int last = -1;
  for (const CoreRange range : std::span(ranges_).first(range_count_)) {
    last = std::max(last, range.last);
  }
  return last;
}

std::vector<std::string_view> TraceLimits::names() const {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < name_bytes_; at += names.back().size() + 1) {
    names.emplace_back(&names_[at]);
  }
  return names;
}

}  // namespace tilecast::emulator

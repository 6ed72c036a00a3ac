// The readers of command.hpp: each takes a whole value or says what it expected.
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/text/size.hpp"
#include "base/text/suggestion.hpp"
#include "cli/command/command.hpp"

namespace tilecast::cli {
namespace {

template <class Number>
std::string spell(Number number) {
  std::string digits(32, ' ');
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  digits.resize(static_cast<std::size_t>(end - digits.data()));
  return digits;
}

template <class Number>
Reader bounded(Number& target, Number least, Number most, const char* kind) {
  return [&target, least, most, kind](const std::string& value) {
    Number number{};
    const char* const end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    const bool in_range = number >= least && number <= most;  // False for NaN.
    if (error != std::errc{} || stop != end || !in_range) {
      throw UsageError(std::string("expected ") + kind + " from " + spell(least) + " to " +
                       spell(most));
    }
    target = number;
  };
}

}  // namespace

std::string suggest(const std::string& typed, const std::vector<std::string>& known,
                    const std::string& otherwise) {
  const base::Text question = base::did_you_mean(typed, known);
  return question.empty() ? otherwise : std::string(question.view());
}

Reader text(std::string& target) {
  return [&target](const std::string& value) {
    if (value.empty()) throw UsageError("the value is empty");
    target = value;
  };
}

Reader append(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}

Reader choice(std::string& target, std::vector<std::string> allowed) {
  return [&target, allowed = std::move(allowed)](const std::string& value) {
    if (std::find(allowed.begin(), allowed.end(), value) == allowed.end()) {
      std::string list;
      for (const std::string& word : allowed) list += (list.empty() ? "" : ", ") + word;
      throw UsageError("expected one of " + list + suggest(value, allowed));
    }
    target = value;
  };
}

Reader number(int& target, int least, int most) {
  return bounded(target, least, most, "a whole number");
}

Reader number(std::uint64_t& target) {
  return bounded<std::uint64_t>(target, 0, UINT64_MAX, "a whole number");
}

Reader number(double& target, double least, double most) {
  return bounded(target, least, most, "a number");
}

Reader size(std::uint64_t& target) {
  return [&target](const std::string& value) {
    const std::optional<std::uint64_t> bytes = base::parse_size(value);
    if (!bytes) throw UsageError("expected a size such as 32, 4K or 1M");
    target = *bytes;
  };
}

Reader comma_separated(Reader part) {
  return [part = std::move(part)](const std::string& value) {
    for (std::size_t begin = 0; begin <= value.size();) {
      const std::size_t end = std::min(value.find(',', begin), value.size());
      part(value.substr(begin, end - begin));
      begin = end + 1;
    }
  };
}

}  // namespace tilecast::cli

#include "collectives/registry/spec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/text/size.hpp"
#include "collectives/algorithms/recursive_multiplying_stages.hpp"
#include "collectives/registry/registry.hpp"

namespace tilecast::collectives {
namespace {

using base::Text;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t most_chunk = std::size_t{1} << 30;
constexpr int most_split = 1 << 16;

/// What `auto` takes: a chunk, and nothing else.
constexpr Algorithm automatic{.name = "auto"};

/// The user's words in quotes, cut short so that the rest of a message still fits.
Text quoted(std::string_view words) {
  constexpr std::size_t most = 40;
  const std::size_t excess = words.size() - std::min(words.size(), most);
  words.remove_suffix(excess);
  return Text('\'', words, excess > 0 ? "...'" : "'");
}

struct Halves {
  std::string_view before;
  std::optional<std::string_view> after;  ///< Empty if the separator does not occur.
};

Halves split_at(std::string_view text, char separator) {
  const auto* const found = std::find(text.begin(), text.end(), separator);
  if (found == text.end()) return {text, std::nullopt};
  return {{text.begin(), found}, std::string_view(found + 1, text.end())};
}

/// Zero if the text is not a number in the range.
int parse_count(std::string_view text, int least, int most) {
  int count = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || count > most) return 0;
    count = count * 10 + (digit - '0');
  }
  return count >= least && count <= most ? count : 0;
}

Text unknown_name(Op op, std::string_view name) {
  Text error(op_name(op), " has no algorithm ", quoted(name).view(), "; it has auto");
  for (const Algorithm& algorithm : algorithms(op)) error.append(Text(", ", algorithm.name).view());
  return error;
}

Text unknown_parameter(const Algorithm& algorithm, std::string_view item) {
  Text error(algorithm.name, " does not take ", quoted(item).view(), "; it takes ");
  if (!algorithm.radix.name.empty()) error.append(Text(algorithm.radix.name, "=N, ").view());
  if (algorithm.takes_split) error.append("split=N, ");
  if (algorithm.takes_stages) error.append("stages such as a3,a4, ");
  error.append("chunk=BYTES");
  return error;
}

Text wrong_value(std::string_view key, const Text& allowed, std::string_view value) {
  return Text(key, " must be ", allowed.view(), ", not ", quoted(value).view());
}

/// Takes one `key=value`. Like the functions below, it returns an error or nothing.
Text set_parameter(const Algorithm& algorithm, std::string_view item, Parameters& parameters) {
  const Halves halves = split_at(item, '=');
  if (!halves.after || halves.before.empty()) return unknown_parameter(algorithm, item);
  const std::string_view key = halves.before;
  const std::string_view value = *halves.after;
  const Parameters before = parameters;
  bool repeated = false;

  if (key == "chunk") {
    const std::uint64_t bytes = base::parse_size(value).value_or(0);
    if (bytes == 0 || bytes > most_chunk) {
      return wrong_value(key, Text("a size from 1 to 1G, such as 96 or 3K"), value);
    }
    parameters.chunk = static_cast<std::size_t>(bytes);
    repeated = before.chunk != 0;
  } else if (const RadixKey& radix = algorithm.radix; key == radix.name) {
    parameters.radix = parse_count(value, radix.least, radix.most);
    if (parameters.radix == 0) {
      return wrong_value(key, Text("a number from ", radix.least, " to ", radix.most), value);
    }
    repeated = before.radix != 0;
  } else if (key == "split" && algorithm.takes_split) {
    parameters.split = parse_count(value, 1, most_split);
    if (!std::has_single_bit(static_cast<unsigned>(parameters.split))) {
      return wrong_value(key, Text("a power of two from 1 to ", most_split), value);
    }
    repeated = before.split != 0;
  } else {
    return unknown_parameter(algorithm, item);
  }
  return repeated ? Text(key, " is given twice") : Text();
}

Text set_parameters(const Algorithm& algorithm, std::string_view list, Parameters& parameters) {
  StageReader stages;
  for (std::optional<std::string_view> rest = list; rest;) {
    const Halves halves = split_at(*rest, ',');
    const std::string_view item = halves.before;
    rest = halves.after;
    if (algorithm.takes_stages && !split_at(item, '=').after) {
      const Text error = stages.read(item);
      if (!error.empty()) return Text("stage ", quoted(item).view(), ' ', error.view());
    } else if (const Text error = set_parameter(algorithm, item, parameters); !error.empty()) {
      return error;
    }
  }
  return stages.finish(parameters.stages);
}

}  // namespace

std::optional<Op> parse_op(std::string_view name, Text& error) {
  Text known;
  for (std::size_t index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if (op_name(op) == name) return op;
    known = Text(known.view(), index == 0 ? "" : ", ", op_name(op));
  }
  error = Text("there is no collective ", quoted(name).view(), "; there are ", known.view());
  return std::nullopt;
}

std::optional<Choice> parse_spec(Op op, std::string_view spec, Text& error) {
  Choice choice;
  const Halves halves = split_at(spec, ':');
  if (!spec.empty() && halves.before != automatic.name) {
    choice.algorithm = find_algorithm(op, halves.before);
    if (choice.algorithm == nullptr) {
      error = unknown_name(op, halves.before);
      return std::nullopt;
    }
  }
  if (!halves.after) return choice;
  const Algorithm& algorithm = choice.algorithm != nullptr ? *choice.algorithm : automatic;
  const Text cause = set_parameters(algorithm, *halves.after, choice.parameters);
  if (cause.empty()) return choice;
  error = Text("in ", quoted(spec).view(), ": ", cause.view());
  return std::nullopt;
}

Text print_spec(const Choice& choice) {
  const Algorithm& algorithm = choice.algorithm != nullptr ? *choice.algorithm : automatic;
  const Parameters& parameters = choice.parameters;
  Text spec(algorithm.name);
  char separator = ':';
  const auto add = [&](const Text& item) {
    spec.append(separator);
    spec.append(item.view());
    separator = ',';
  };
  if (parameters.stages != Stages{}) add(print_stages(parameters.stages));
  if (parameters.radix != 0) add(Text(algorithm.radix.name, '=', parameters.radix));
  if (parameters.split != 0) add(Text("split=", parameters.split));
  if (const std::size_t chunk = parameters.chunk; chunk != 0) {
    add(chunk % kibibyte == 0 ? Text("chunk=", chunk / kibibyte, 'K') : Text("chunk=", chunk));
  }
  return spec;
}

}  // namespace tilecast::collectives

#include "collectives/registry/spec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "base/text/size.hpp"
#include "base/text/suggestion.hpp"
#include "collectives/schedule/spec_text.hpp"

namespace tilecast::collectives {
namespace {

using base::Text;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t most_chunk = std::size_t{1} << 30;

/// What `auto` takes: no parameters of an algorithm's own.
constexpr Algorithm automatic{.name = "auto", .zero_copy = ~OpSet{0}};

/// Zero if the text is not a number in the range.
int parse_count(std::string_view text, int least, int most) {
  std::int64_t count = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || count > most) return 0;
    count = count * 10 + (digit - '0');
  }
  return count >= least && count <= most ? static_cast<int>(count) : 0;
}

Text unknown_name(const Registry& registry, Op op, std::string_view name) {
  Text error(op_name(op), " has no algorithm ", quoted(name), "; it has auto");
  for (const Algorithm* known : registry.algorithms(op)) error.append(Text(", ", known->name));
  const Text question = base::did_you_mean(name, registry.algorithms(op), &Algorithm::name);
  error.append(question.empty() ? base::did_you_mean(name, std::array{automatic.name}) : question);
  return error;
}

Text unknown_parameter(const Algorithm& algorithm, std::string_view item) {
  Text error(algorithm.name, " does not take ", quoted(item), "; it takes ");
  for (const Parameter& known : algorithm.parameters) {
    error.append(known.usage.empty() ? Text(known.name, "=N, ") : Text(known.usage, ", "));
  }
  error.append(algorithm.zero_copy != 0 ? "zero-copy=0|1, chunk=BYTES" : "chunk=BYTES");
  if (const auto [key, value] = split_at(item, '='); value) {
    const Text question = base::did_you_mean(key, algorithm.parameters, &Parameter::name);
    error.append(question.empty() ? base::did_you_mean(key, std::array{"chunk"}) : question);
  }
  return error;
}

Text wrong_value(std::string_view key, const Text& allowed, std::string_view value) {
  return Text(key, " must be ", allowed, ", not ", quoted(value));
}

// The functions that parse return an error, or nothing.

Text parse_chunk(std::string_view text, std::size_t& chunk) {
  const std::uint64_t bytes = base::parse_size(text).value_or(0);
  chunk = static_cast<std::size_t>(bytes);
  if (bytes != 0 && bytes <= most_chunk) return Text();
  return wrong_value("chunk", Text("a size from 1 to 1G, such as 96 or 3K"), text);
}

Text parse_zero_copy(std::string_view text, ZeroCopy& zero_copy) {
  if (zero_copy != ZeroCopy::unset) return Text("zero-copy is given twice");
  zero_copy = text == "1" ? ZeroCopy::on : ZeroCopy::off;
  return text == "0" || text == "1" ? Text() : wrong_value("zero-copy", Text("0 or 1"), text);
}

Text parse_value(const Parameter& parameter, std::string_view text, std::span<int> value) {
  if (parameter.parse != nullptr) return parameter.parse(text, value);
  value[0] = parse_count(text, parameter.least, parameter.most);
  const auto number = static_cast<unsigned>(value[0]);
  if (parameter.power_of_two ? std::has_single_bit(number) : number != 0) return Text();
  const char* kind = parameter.power_of_two ? "a power of two" : "a number";
  return wrong_value(parameter.name, Text(kind, " from ", parameter.least, " to ", parameter.most),
                     text);
}

Text parse_parameters(const Algorithm& algorithm, std::string_view list, Parameters& parameters) {
  const auto declared = algorithm.parameters;
  const auto value_of = [&](auto parameter) {
    return std::span(parameters.values.begin() + (parameter - declared.begin()), parameter->words);
  };
  const auto unnamed = std::ranges::find(declared, std::string_view(), &Parameter::name);
  const Text error = read_items(list, [&](std::string_view item) {
    const auto [key, text] = split_at(item, '=');
    if (!text && unnamed != declared.end()) return Text();
    if (key == "zero-copy" && text && algorithm.zero_copy != 0) {
      return parse_zero_copy(*text, parameters.zero_copy);
    }
    const auto named = std::ranges::find(declared, key, &Parameter::name);
    const bool known = key == "chunk" || (!key.empty() && named != declared.end());
    if (!text || !known) return unknown_parameter(algorithm, item);
    if (key == "chunk" ? parameters.chunk != 0 : is_set(value_of(named))) {
      return Text(key, " is given twice");
    }
    if (key == "chunk") return parse_chunk(*text, parameters.chunk);
    return parse_value(*named, *text, value_of(named));
  });
  if (!error.empty() || unnamed == declared.end()) return error;
  return parse_value(*unnamed, list, value_of(unnamed));
}

}  // namespace

std::optional<Op> parse_op(std::string_view name, Text& error) {
  Text known;
  std::array<std::string_view, op_count> names;
  for (std::size_t index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if (op_name(op) == name) return op;
    names[index] = op_name(op);
    known.append(Text(index == 0 ? "" : ", ", op_name(op)));
  }
  error = Text("there is no collective ", quoted(name), "; there are ", known,
               base::did_you_mean(name, names));
  return std::nullopt;
}

std::optional<Choice> parse_spec(Op op, std::string_view spec, Text& error,
                                 const Registry& registry) {
  Choice choice;
  const Halves halves = split_at(spec, ':');
  if (!spec.empty() && halves.before != automatic.name) {
    choice.algorithm = registry.find(op, halves.before);
    if (choice.algorithm == nullptr) {
      error = unknown_name(registry, op, halves.before);
      return std::nullopt;
    }
  }
  if (!halves.after) return choice;
  const Algorithm& algorithm = choice.algorithm != nullptr ? *choice.algorithm : automatic;
  const Text cause = parse_parameters(algorithm, *halves.after, choice.parameters);
  if (cause.empty()) return choice;
  error = Text("in ", quoted(spec), ": ", cause);
  return std::nullopt;
}

Text print_spec(const Choice& choice) {
  const Algorithm& algorithm = choice.algorithm != nullptr ? *choice.algorithm : automatic;
  const Parameters& parameters = choice.parameters;
  Text list;
  const auto add = [&list](const Text& item) { list.append(Text(list.empty() ? ':' : ',', item)); };
  for (std::size_t i = 0; i < algorithm.parameters.size(); ++i) {
    const Parameter& parameter = algorithm.parameters[i];
    const auto value = std::span(parameters.values).subspan(i, parameter.words);
    if (!is_set(value)) continue;
    const Text text = parameter.print != nullptr ? parameter.print(value) : Text(value[0]);
    add(parameter.name.empty() ? text : Text(parameter.name, '=', text));
  }
  if (const std::size_t chunk = parameters.chunk; chunk != 0) {
    add(chunk % kibibyte == 0 ? Text("chunk=", chunk / kibibyte, 'K') : Text("chunk=", chunk));
  }
  if (parameters.zero_copy != ZeroCopy::unset) {
    add(Text("zero-copy=", parameters.zero_copy == ZeroCopy::on ? '1' : '0'));
  }
  return Text(algorithm.name, list);
}

}  // namespace tilecast::collectives

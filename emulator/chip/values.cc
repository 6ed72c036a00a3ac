// Reads and writes the values of keys. Space round a value and its letter case do not matter.
#include "emulator/chip/values.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>

#include "base/text/size.hpp"
#include "emulator/chip/keys.hpp"

namespace tilecast::emulator {
namespace {

constexpr int max_side = 1024;
constexpr std::array<std::string_view, 4> topologies = {"", "mesh", "torus", "one-way-torus"};
constexpr std::array<std::string_view, 2> models = {"packet", "flit"};
constexpr std::array<std::string_view, 3> choices = {"shorter", "0", "1"};

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  if (trimmed(text).empty()) return parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::optional<double> read_real(std::string_view text, double least, double most) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  if (number >= least && number <= most) return number + 0.0;  // Which turns -0 into 0.
  return std::nullopt;
}

std::optional<int> read_integer(std::string_view text, int least, int most) {
  const std::optional<double> number = read_real(text, least, most);
  if (!number || *number != static_cast<int>(*number)) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<std::vector<int>> read_integers(std::string_view text, std::string_view separator,
                                              int least, int most) {
  std::vector<int> numbers;
  for (const std::string_view part : split(text, separator)) {
    const std::optional<int> number = read_integer(part, least, most);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<std::vector<Tile>> read_tiles(std::string_view text) {
  std::vector<Tile> tiles;
  for (const std::string_view part : split(text, ":")) {
    const auto pair = read_integers(part, ",", 0, max_side - 1);
    if (!pair || pair->size() != 2) return std::nullopt;
    tiles.push_back({pair->front(), pair->back()});
  }
  return tiles;
}

std::optional<GridSize> read_grid(std::string_view text) {
  const std::string word = canonical(text);
  if (word == "auto") return GridSize{};
  for (const std::string_view separator : {"x", "×", ","}) {
    const auto sides = read_integers(word, separator, 1, max_side);
    if (sides && sides->size() == 2) return GridSize{sides->front(), sides->back()};
  }
  return std::nullopt;
}

template <class Field>
bool store(Field& field, const std::optional<Field>& value) {
  if (value) field = *value;
  return value.has_value();
}

std::string quote(std::string_view text) { return '"' + std::string(text) + '"'; }

/// TOML takes only so many digits, so a tiny number gets an exponent.
std::string real_text(double number) {
  const auto format = number < 1e-6 ? std::chars_format::general : std::chars_format::fixed;
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, format).ptr};
}

/// A file's text has passed the TOML parser, but that of --set may be any bytes.
bool is_utf8(std::string_view plain_text) try {
  read_entries("text = " + quote(plain_text), "");
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

std::string size_text(std::uint64_t bytes) {
  std::string unit;
  for (const char larger : {'K', 'M', 'G'}) {
    if (bytes == 0 || bytes % 1024 != 0) break;
    bytes /= 1024;
    unit = larger;
  }
  return std::to_string(bytes) + unit;
}

template <class Element, class ToText>
std::string list_text(const std::vector<Element>& elements, ToText to_text) {
  std::string list;
  for (const Element& element : elements) list += (list.empty() ? "" : ", ") + to_text(element);
  return '[' + list + ']';
}

/// `words` are in the order of the enumeration. An empty one cannot be chosen.
template <class Enum>
Value word_value(Enum& field, std::span<const std::string_view> words, const char* allowed) {
  const auto read = [&field, words](std::string_view text) {
    for (std::size_t index = 0; index < words.size(); ++index) {
      if (words[index].empty() || canonical(text) != canonical(words[index])) continue;
      field = static_cast<Enum>(index);
      return true;
    }
    return false;
  };
  return {allowed, read, [&field, words] { return quote(words[static_cast<std::size_t>(field)]); }};
}

}  // namespace

std::string canonical(std::string_view name) {
  std::string result(trimmed(name));
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '-') letter = '_';
  }
  return result;
}

std::string_view topology_name(mpb::Topology::Kind topology) {
  return topologies[static_cast<std::size_t>(topology)];
}

std::vector<Tile> parse_tiles(std::string_view text) {
  const auto tiles = read_tiles(text);
  if (!tiles || tiles->empty()) {
    throw std::invalid_argument("tiles are written X,Y:X,Y, with coordinates from 0 to " +
                                std::to_string(max_side - 1));
  }
  return *tiles;
}

Value integer_value(int& field, int least, int most) {
  return {
      "a whole number from " + std::to_string(least) + " to " + std::to_string(most),
      [=, &field](std::string_view text) { return store(field, read_integer(text, least, most)); },
      [&field] { return std::to_string(field); }};
}

Value format_value(int& field) {
  Value format = integer_value(field, 1, 1);
  format.allowed = "1, the only one that this release reads";
  return format;
}

Value real_value(double& field, double least, double most) {
  return {"a number from " + real_text(least) + " to " + real_text(most),
          [=, &field](std::string_view text) { return store(field, read_real(text, least, most)); },
          [&field] { return real_text(field); }};
}

Value rate_value(double& field) {
  Value rate = real_value(field, 0.01, 65536);
  rate.allowed += ", or 0 for no limit";
  rate.read = [&field, limited = rate.read](std::string_view text) {
    return limited(text) || store(field, read_real(text, 0, 0));
  };
  return rate;
}

Value size_value(std::uint64_t& field, std::uint64_t least, std::uint64_t most) {
  const auto read = [=, &field](std::string_view text) {
    const std::optional<std::uint64_t> bytes = base::parse_size(trimmed(text));
    return bytes && *bytes >= least && *bytes <= most && store(field, bytes);
  };
  return {"a size from " + size_text(least) + " to " + size_text(most) + " bytes", read,
          [&field] { return field < 1024 ? size_text(field) : quote(size_text(field)); }};
}

Value name_value(std::string& field) {
  const auto read = [&field](std::string_view text) {
    const auto plain = [](char letter) {
      return letter != '"' && letter != '\\' &&
             std::iscntrl(static_cast<unsigned char>(letter)) == 0;
    };
    text = trimmed(text);
    const bool one_line = !text.empty() && text.size() <= 64 && std::ranges::all_of(text, plain);
    return one_line && is_utf8(text) && store(field, std::optional(std::string(text)));
  };
  return {"1 to 64 bytes of UTF-8 on one line, with no double quote or backslash", read,
          [&field] { return quote(field); }};
}

Value truth_value(bool& field) {
  const auto read = [&field](std::string_view text) {
    const std::string word = canonical(text);
    if (word != "true" && word != "false") return false;
    field = word == "true";
    return true;
  };
  return {"true or false", read, [&field] { return std::string(field ? "true" : "false"); }};
}

Value topology_value(mpb::Topology::Kind& field) {
  return word_value(field, topologies, "mesh, torus or one-way-torus");
}

Value model_value(NetworkModel& field) { return word_value(field, models, "packet or flit"); }

Value choice_value(NetworkChoice& field) { return word_value(field, choices, "shorter, 0 or 1"); }

Value grid_value(GridSize& field) {
  const auto write = [&field] {
    if (field.columns == 0) return quote("auto");
    return quote(std::to_string(field.columns) + 'x' + std::to_string(field.rows));
  };
  return {"auto, or COLUMNSxROWS such as 8x8, with sides from 1 to " + std::to_string(max_side) +
              " and at most " + std::to_string(max_cores) + " cores",
          [&field](std::string_view text) { return store(field, read_grid(text)); }, write};
}

Value indices_value(std::vector<int>& field) {
  return {"a list of numbers from 0 to " + std::to_string(max_side - 1),
          [&field](std::string_view text) {
            return store(field, read_integers(text, ",", 0, max_side - 1));
          },
          [&field] { return list_text(field, [](int index) { return std::to_string(index); }); }};
}

Value tiles_value(std::vector<Tile>& field) {
  const auto to_text = [](Tile tile) {
    return '[' + std::to_string(tile.x) + ", " + std::to_string(tile.y) + ']';
  };
  return {"a list of routers: [[0, 0], [5, 0]] in a file, 0,0:5,0 after --set",
          [&field](std::string_view text) { return store(field, read_tiles(text)); },
          [&field, to_text] { return list_text(field, to_text); }};
}

Value links_value(std::vector<Tile>& field) {
  Value links = tiles_value(field);
  links.allowed =
      "a list with two routers for each link: [[1, 1], [2, 1]] in a file, 1,1:2,1 after --set";
  links.read = [&field, read = links.read](std::string_view text) {
    return read(text) && field.size() % 2 == 0;
  };
  return links;
}

}  // namespace tilecast::emulator

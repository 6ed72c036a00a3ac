// Finds a chip by name or path, and applies --set to it.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>

#include "base/text/suggestion.hpp"
#include "emulator/chip/description.hpp"
#include "emulator/chip/keys.hpp"
#include "emulator/chip/presets.hpp"

namespace tilecast::emulator {
namespace {

constexpr std::array built_in = {
#include "emulator/chip/presets.inc"
};

std::string read_chip_file(const std::string& path) {
  constexpr std::size_t longest = 1 << 20;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  std::string text(longest + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get()) != 0) {
    const std::string reason = std::strerror(errno);
    std::string names;
    for (const Preset& preset : built_in)
      names += (names.empty() ? "" : ", ") + std::string(preset.name);
    throw std::invalid_argument(
        "'" + path + "' is neither a built-in chip (" + names + ") nor a file that can be read (" +
        reason + ")" + std::string(base::did_you_mean(path, built_in, &Preset::name).view()));
  }
  if (text.size() > longest) throw std::invalid_argument(path + ": a chip file has at most 1 MiB");
  if (text.find('\0') != std::string::npos) {
    throw std::invalid_argument(path + ": a chip file is UTF-8 text, and this is UTF-16 or binary");
  }
  return text;
}

Entry override_entry(const std::string& assignment) {
  const std::string origin = "--set " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw std::invalid_argument(origin + ": write KEY=VALUE, such as mpb=8K");
  }
  return {assignment.substr(0, equals), assignment.substr(equals + 1), origin};
}

}  // namespace

std::span<const Preset> presets() { return built_in; }

const Preset* find_preset(std::string_view name) {
  for (const Preset& preset : built_in) {
    if (preset.name == canonical(name)) return &preset;
  }
  return nullptr;
}

Description parse_chip(std::string_view text, const std::string& origin,
                       const std::vector<std::string>& overrides) {
  Description chip;
  std::map<std::string, std::string> origins;
  std::vector<Entry> entries = read_entries(text, origin);
  // A newer file is to be refused for its format, and not for some key that this release lacks.
  std::stable_partition(entries.begin(), entries.end(),
                        [](const Entry& entry) { return canonical(entry.key) == "format"; });
  for (const Entry& entry : entries) {
    assign(chip, entry);
    // TOML refuses a repeated key, but not one that is repeated in another letter case.
    const auto [earlier, fresh] = origins.emplace(canonical(entry.key), entry.origin);
    if (!fresh) {
      throw std::invalid_argument(entry.origin + ": " + entry.key + " was already given at " +
                                  earlier->second);
    }
  }
  if (!origins.contains("grid")) {
    throw std::invalid_argument(origin +
                                ": the key grid is missing; 'tilecast chips mesh' prints a chip "
                                "file to start from");
  }
  for (const std::string& assignment : overrides) {
    const Entry entry = override_entry(assignment);
    assign(chip, entry);
    origins[canonical(entry.key)] = entry.origin;
  }
  if (const Conflict conflict = find_conflict(chip); !conflict.key.empty()) {
    throw std::invalid_argument(origins.emplace(conflict.key, origin).first->second + ": " +
                                conflict.key + ' ' + conflict.reason);
  }
  return chip;
}

Description load_chip(const std::string& name_or_file, const std::vector<std::string>& overrides) {
  if (const Preset* preset = find_preset(name_or_file)) {
    return parse_chip(preset->file, std::string(preset->name), overrides);
  }
  return parse_chip(read_chip_file(name_or_file), name_or_file, overrides);
}

}  // namespace tilecast::emulator

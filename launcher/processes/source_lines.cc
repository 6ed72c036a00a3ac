#include "launcher/processes/source_lines.hpp"

#include <elfutils/libdwfl.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "lib/start/launch/launch_info.hpp"

namespace tilecast::launcher {
namespace {

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

class DebugInformation {
 public:
  explicit DebugInformation(const std::string& path)
      : module_(dwfl_report_elf(session_.get(), "", path.c_str(), -1, 0, true)) {
    dwfl_report_end(session_.get(), nullptr, nullptr);
  }

  [[nodiscard]] SourcePlace place_of(std::uint64_t address) const {
    if (module_ == nullptr) return {};
    // Each unit is asked, since clang writes no table of their addresses.
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
      if (dwarf_haspc(unit, address - bias) <= 0) continue;
      Dwarf_Line* const line = dwarf_getsrc_die(unit, address - bias);
      const char* const file = dwarf_linesrc(line, nullptr, nullptr);
      if (int number = 0; file != nullptr && dwarf_lineno(line, &number) == 0) {
        return {.file = file, .line = number};
      }
    }
    const char* const function = dwfl_module_addrname(module_, address);
    return {.function = function != nullptr ? function : ""};
  }

 private:
  /// Only the file itself is read: the usual search for debug information may ask a server.
  static constexpr Dwfl_Callbacks callbacks = {
      .find_elf = nullptr,
      .find_debuginfo = [](auto... /*arguments*/) { return -1; },
      .section_address = nullptr,
      .debuginfo_path = nullptr};

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_{dwfl_begin(&callbacks), dwfl_end};
  Dwfl_Module* module_;
};

/// As a core names it.
std::string short_name(const std::string& path) {
  return std::string(last_part(path).substr(0, hosted::longest_module_name))
      .append(hosted::offset_suffix);
}

}  // namespace

std::vector<SourcePlace> find_places(std::string_view module, std::span<const int> offsets,
                                     const std::set<std::string>& modules) {
  std::vector<SourcePlace> places(offsets.size());
  const auto path = std::ranges::find(modules, module, short_name);
  if (path == modules.end()) return places;
  const DebugInformation information(*path);
  std::ranges::transform(offsets, places.begin(), [&information](int offset) {
    return information.place_of(static_cast<std::uint64_t>(offset));
  });
  return places;
}

std::string with_source_lines(const std::string& message, const std::set<std::string>& modules) {
  std::string result = message;
  for (const std::string& path : modules) {
    const std::string start = '(' + short_name(path) + ':';
    std::optional<DebugInformation> information;
    for (std::size_t at = 0; (at = result.find(start, at)) != std::string::npos; ++at) {
      if (!information) information.emplace(path);
      std::uint64_t offset = 0;
      const char* const end =
          std::from_chars(&result[at + start.size()], &result[result.size()], offset).ptr;
      const auto [file, line, function] = information->place_of(offset);
      if (file.empty() && function.empty()) continue;
      result.replace(at + 1, static_cast<std::size_t>(end - &result[at + 1]),
                     file.empty() ? "in " + function
                                  : std::string(last_part(file)) + ':' + std::to_string(line));
    }
  }
  return result;
}

}  // namespace tilecast::launcher

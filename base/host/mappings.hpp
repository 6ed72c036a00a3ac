// This process's memory mappings, read without the heap.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/files/descriptor.hpp"

namespace tilecast::base {

struct Mapping {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  bool writable = false;
  bool shared = false;
  bool clock = false;  ///< The kernel's pages from which a process reads the time.

  [[nodiscard]] bool contains(std::uintptr_t address) const {
    return address >= begin && address < end;
  }
};

/// A line of /proc/self/maps, such as "7f00-7f80 rw-p 00000000 00:00 0 [stack]".
inline std::optional<Mapping> parse_mapping(std::string_view line) {
  const char* const first = line.data();
  const char* const last = first + line.size();
  Mapping mapping;
  const auto begin = std::from_chars(first, last, mapping.begin, 16);
  if (begin.ec != std::errc() || begin.ptr == last || *begin.ptr != '-') return std::nullopt;
  const auto end = std::from_chars(begin.ptr + 1, last, mapping.end, 16);
  const std::string_view rest(end.ptr, last);
  if (end.ec != std::errc() || rest.size() < 5 || mapping.end <= mapping.begin) return std::nullopt;
  mapping.writable = rest[2] == 'w';
  mapping.shared = rest[4] == 's';
  mapping.clock = rest.find(" [vvar") != std::string_view::npos;
  return mapping;
}

/// False if the mappings cannot be read, or as soon as `visit` returns false.
template <class Visit>
bool for_each_mapping(Visit visit) {
  const Descriptor file(open("/proc/self/maps", O_RDONLY | O_CLOEXEC));
  std::array<char, 2048> text;
  std::array<char, 128> line;  // Only long paths are cut.
  std::size_t length = 0;
  for (;;) {
    const ssize_t bytes = read(file.get(), text.data(), text.size());
    if (bytes <= 0) return bytes == 0;
    for (const char character : std::span(text).first(static_cast<std::size_t>(bytes))) {
      if (character != '\n') {
        if (length < line.size()) line[length++] = character;
        continue;
      }
      const std::optional<Mapping> mapping = parse_mapping({line.data(), length});
      if (!mapping || !visit(*mapping)) return false;
      length = 0;
    }
  }
}

}  // namespace tilecast::base

// Tracks the program's allocations in one MPB, and finds unwritten lines and plain stores in them.
#include "emulator/check/allocations.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <ranges>

namespace tilecast::emulator::check {
namespace {

using Word = std::uint64_t;

/// The pattern depends on the address, so that a store of what another line holds changes it.
Word pattern_at(mpb::Address address) {
  return scramble(0, static_cast<std::uint64_t>(address.core), address.offset);
}

/// The allocations that overlap `range`.
template <class All>
auto overlapping(All& all, const Range& range) {
  const auto first = std::partition_point(
      all.begin(), all.end(), [&](const Allocation& one) { return one.lines.end <= range.begin; });
  const auto end = std::partition_point(
      first, all.end(), [&](const Allocation& one) { return one.lines.begin < range.end; });
  return std::span(first, end);
}

/// The entries of `written` for the lines that `range` touches.
template <class One>
auto marks_of(One& one, const Range& range, std::uint32_t line_bytes) {
  const Range lines = one.lines.intersection(range).whole_lines(line_bytes);
  const auto first = one.written.begin() +
                     static_cast<std::ptrdiff_t>((lines.begin - one.lines.begin) / line_bytes);
  return std::ranges::subrange(first,
                               first + static_cast<std::ptrdiff_t>(lines.bytes() / line_bytes));
}

}  // namespace

void Allocations::allocate(const Range& lines, const CallSite& site) {
  if (lines.bytes() == 0) return;
  std::vector<std::byte> pattern(lines.bytes());
  for (std::size_t at = 0; at < pattern.size(); at += sizeof(Word)) {
    const Word word = pattern_at(lines.first() + at);
    std::memcpy(&pattern[at], &word, sizeof word);
  }
  mpbs_.store(lines.first(), pattern);

  // Keep what remains of released allocations, to report a later use of it.
  std::vector<Allocation> kept{
      {lines, site, false, std::move(pattern), std::vector<bool>(lines.bytes() / line_bytes_)}};
  for (const Allocation& old : overlapping(all_, lines)) {
    for (const Range rest : {Range{lines.core, old.lines.begin, lines.begin},
                             Range{lines.core, lines.end, old.lines.end}}) {
      if (rest.begin >= rest.end) continue;
      const std::byte* const contents = mpbs_.contents(rest.first());
      kept.push_back({rest, old.site, true, {contents, contents + rest.bytes()}});
    }
  }
  std::erase_if(all_, [&](const Allocation& old) { return old.lines.overlaps(lines); });
  for (Allocation& one : kept) {
    const auto above = std::partition_point(all_.begin(), all_.end(), [&](const Allocation& other) {
      return other.lines.begin < one.lines.begin;
    });
    all_.insert(above, std::move(one));
  }
}

void Allocations::release(const Range& lines) {
  for (Allocation& one : overlapping(all_, lines)) one.released = true;
}

const Allocation* Allocations::find(const Range& range) const {
  const auto found = overlapping(all_, range);
  const auto released =
      std::find_if(found.begin(), found.end(), [](const Allocation& one) { return one.released; });
  if (released != found.end()) return &*released;
  return found.empty() ? nullptr : &found.front();
}

std::optional<Range> Allocations::unwritten(const Range& range) const {
  for (const Allocation& one : overlapping(all_, range)) {
    if (one.released) continue;
    const auto lines = marks_of(one, range, line_bytes_);
    const auto first = std::find(lines.begin(), lines.end(), false);
    if (first == lines.end()) continue;
    const auto offset_of = [&](auto mark) {
      return one.lines.begin + static_cast<std::size_t>(mark - one.written.begin()) * line_bytes_;
    };
    return range.intersection(
        {range.core, offset_of(first), offset_of(std::find(first, lines.end(), true))});
  }
  return std::nullopt;
}

void Allocations::mark_written(const Range& range) {
  if (range.bytes() == 0) return;
  for (Allocation& one : overlapping(all_, range)) {
    if (one.released) continue;
    const auto lines = marks_of(one, range, line_bytes_);
    std::fill(lines.begin(), lines.end(), true);
  }
}

void Allocations::record_write(mpb::Address target, std::span<const std::byte> bytes) {
  const Range written = Range::at(target, bytes.size());
  mark_written(written);
  for (Allocation& one : overlapping(all_, written)) {
    const Range part = one.lines.intersection(written);
    std::memcpy(&one.copy[part.begin - one.lines.begin], &bytes[part.begin - written.begin],
                part.bytes());
  }
}

void Allocations::find_stores(const Stored& stored) {
  for (Allocation& one : all_) {
    find_changes(one.lines, mpbs_.contents(one.lines.first()), one.copy,
                 [&](const Range& range, std::vector<bool> changed) {
                   mark_written(range);
                   stored(range, std::move(changed));
                 });
  }
}

}  // namespace tilecast::emulator::check

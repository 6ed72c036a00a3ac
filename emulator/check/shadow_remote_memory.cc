#include "emulator/check/shadow_remote_memory.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "emulator/check/races.hpp"

namespace tilecast::emulator::check {
namespace {

constexpr std::size_t longest_copied = std::size_t{16} << 20;
constexpr std::size_t first_comparisons = 32;
constexpr std::size_t bytes_per_return = std::size_t{256} << 10;

}  // namespace

void ShadowRemoteMemory::allocate(const Range& range, const CallSite& site) {
  const std::size_t copied = range.bytes() <= longest_copied ? range.bytes() : 0;
  memories_[index(range.core)].arrays[range.end] = {range, site, std::vector<std::byte>(copied),
                                                    first_comparisons * copied};
}

void ShadowRemoteMemory::release(const Range& range) {
  if (range.space == mpb::Space::remote) memories_[index(range.core)].arrays.erase(range.end);
  history(range).forget(range);
}

ShadowRemoteMemory::Array* ShadowRemoteMemory::find(const Range& range) {
  auto& arrays = memories_[index(range.core)].arrays;
  const auto found = arrays.lower_bound(range.end);
  return found != arrays.end() && found->second.range.begin <= range.begin ? &found->second
                                                                           : nullptr;
}

bool ShadowRemoteMemory::belongs_to_stream(const Range& range) {
  const Array* const array = find(range);
  return array != nullptr && std::string_view(array->site.name).starts_with("open_");
}

std::string ShadowRemoteMemory::origin_of(const Range& range) {
  const Array* const array = range.space == mpb::Space::remote ? find(range) : nullptr;
  return array != nullptr ? describe_origin(range, array->range, array->site) : "";
}

void ShadowRemoteMemory::require_allocated(const Access& access) {
  const Range& range = access.range;
  if (range.space == mpb::Space::mpb || range.end <= reserved_bytes_ || find(range) != nullptr)
    return;
  if (const Array* const array = find(Range::at(range.first(), 1))) {
    report("out of bounds: " + range.text() + " run past the end of their block" +
           line_for(access) + describe_origin(range, array->range, array->site));
  }
  report("use after free: " + range.text() + " are no longer the program's" + line_for(access));
}

void ShadowRemoteMemory::access(const History::Entry& access, const VectorClock& clock) {
  require_allocated(*access);
  const auto require_order = [&](const Access& earlier) {
    if (const std::optional<Range> both = race_between(earlier, *access, clock)) {
      const auto describe =
          earlier.lacks_completion(clock) ? describe_missing_completion : describe_race;
      report(describe(earlier, *access, *both) + origin_of(*both));
    }
  };
  if (access->kind == Access::Kind::read) {
    history(access->range).read(access, require_order);
  } else {
    history(access->range).write(access, require_order);
  }
}

void ShadowRemoteMemory::record_write(mpb::Address target, std::span<const std::byte> bytes) {
  Array* const array = find(Range::at(target, bytes.size()));
  if (array == nullptr || array->copy.empty()) return;
  std::ranges::copy(bytes, &array->copy[target.offset - array->range.begin]);
}

void ShadowRemoteMemory::find_stores(int core, const Stored& stored) {
  const Stored ignored = [](const Range& /*range*/, const std::vector<bool>& /*changed*/) {};
  for (auto& [end, array] : memories_[index(core)].arrays) {
    array.budget += bytes_per_return;
    const bool was_stale = std::exchange(array.stale, array.budget < array.copy.size());
    if (array.stale) continue;
    array.budget -= array.copy.size();
    find_changes(array.range, contents_.contents(array.range.first()), array.copy,
                 was_stale ? ignored : stored);
  }
}

}  // namespace tilecast::emulator::check

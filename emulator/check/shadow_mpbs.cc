// Checks each MPB access against the earlier ones, and words the findings.
#include "emulator/check/shadow_mpbs.hpp"

#include <cstdint>

namespace tilecast::emulator::check {
namespace {

using Kind = Access::Kind;

/// A report's line on one access.
std::string line_for(const Access& access) {
  std::string action;
  switch (access.kind) {
    case Kind::read:
      action = " reads them in ";
      break;
    case Kind::write:
      action = " writes them in ";
      break;
    case Kind::store:
      action = " stores to them through a pointer, after ";
      break;
    case Kind::own_flag:
      action = " writes the flag " + std::to_string(access.value) + " there in ";
      break;
    case Kind::shared_flag:
    case Kind::signal:
      action = " writes a flag there in ";
      break;
  }
  return "\n  " + access.site.who() + action + access.site.call();
}

/// True if two writes of a flag have the same effect in either order.
bool commute(const Access& earlier, const Access& later) {
  return later.kind == Kind::shared_flag ||
         (later.kind == Kind::own_flag && earlier.value == later.value);
}

/// From the first byte that both accesses touch to the last.
Range touched_by_both(const Access& one, const Access& other) {
  const auto shared = [&](std::uint32_t at) { return one.touches(at) && other.touches(at); };
  Range both = one.range.intersection(other.range);
  while (both.bytes() > 0 && !shared(both.begin)) ++both.begin;
  while (both.bytes() > 0 && !shared(both.end - 1)) --both.end;
  return both;
}

}  // namespace

ShadowMpbs::ShadowMpbs(MpbContents& contents, std::size_t cores, std::uint32_t line_bytes)
    : line_bytes_(line_bytes), mpbs_(cores, Mpb{{}, Allocations(contents, line_bytes)}) {}

bool ShadowMpbs::belongs_to_program(const Range& range) const {
  const Allocation* const block = of(range.core).allocations.find(range);
  return block != nullptr && !block->released;
}

void ShadowMpbs::read(const History::Entry& access, const VectorClock& clock,
                      const LineCache& cache) {
  of(access->range.core).history.read(access, [&](const Access& write) {
    require_order(write, *access, clock);
    require_visible(write, *access, clock, cache);
  });
}

void ShadowMpbs::write(const History::Entry& access, const VectorClock& clock) {
  of(access->range.core).history.write(access, [&](const Access& earlier) {
    require_order(earlier, *access, clock);
  });
}

void ShadowMpbs::require_order(const Access& earlier, const Access& later,
                               const VectorClock& clock) const {
  if (clock.covers(earlier.site.core, earlier.epoch)) return;
  const bool flags = earlier.is_flag() && later.is_flag();
  if (flags && commute(earlier, later)) return;
  const Range both = touched_by_both(earlier, later);
  if (both.bytes() == 0) return;
  report((flags ? "race: nothing orders two writers of the flag in "
                : "race: nothing orders two accesses to ") +
         both.text() + line_for(earlier) +
         (earlier.epoch == Access::in_flight ? ", and has not waited for that to end" : "") +
         line_for(later) + origin(both));
}

void ShadowMpbs::require_visible(const Access& write, const Access& read, const VectorClock& clock,
                                 const LineCache& cache) const {
  const Range both = write.range.intersection(read.range);
  if (const LineCache::Copy* copy = cache.find(both, write.number)) {
    report("stale line: " + read.site.who() + " reads an old copy of " + both.text() +
           line_for(write) + line_for(read) + ", and has not invalidated since " +
           copy->reader.call());
  }
  if (!clock.covers(write.site.core, write.drained) &&
      both.end > (write.range.end - 1) / line_bytes_ * line_bytes_) {
    report("undrained line: the end of " + both.text() + " may still be in a write-combine buffer" +
           line_for(write) + ", and no drain comes before the read" + line_for(read));
  }
}

void ShadowMpbs::require_uncached(const Access& write, const LineCache& cache) const {
  if (const LineCache::Copy* copy = cache.find(write.range)) {
    report("stale line: a write to " + write.range.intersection(copy->lines).text() +
           " hits the cache, and would never leave it" + line_for(write) +
           ", and has not invalidated since " + copy->reader.call());
  }
}

void ShadowMpbs::require_allocated(const Access& access) const {
  const Allocation* const block = of(access.range.core).allocations.find(access.range);
  if (block == nullptr || !block->released) return;
  report("use after free: " + access.range.intersection(block->lines).text() +
         " are no longer the program's" + line_for(access) + "\n  " + block->site.who() +
         " has released what it got from " + block->site.call());
}

std::string ShadowMpbs::unwritten(const Access& read) const {
  const std::optional<Range> lines = of(read.range.core).allocations.unwritten(read.range);
  if (!lines) return {};
  return "unwritten lines: nobody has written " + lines->text() + line_for(read) + origin(*lines);
}

std::string ShadowMpbs::origin(const Range& range) const {
  if (!belongs_to_program(range)) return {};
  const Allocation& block = *of(range.core).allocations.find(range);
  return "\n  they begin at byte " +
         std::to_string(range.intersection(block.lines).begin - block.lines.begin) + " of what " +
         block.site.who() + " got from " + block.site.call();
}

}  // namespace tilecast::emulator::check

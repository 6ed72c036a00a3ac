// Checks each MPB access against the earlier ones, and words the findings.
#include "emulator/check/shadow_mpbs.hpp"
#include "emulator/check/races.hpp"

#include <cstdint>

namespace tilecast::emulator::check {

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
  if (const std::optional<Range> both = race_between(earlier, later, clock)) {
    report(describe_race(earlier, later, *both) + origin(*both));
  }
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
  return describe_origin(range, block.lines, block.site);
}

}  // namespace tilecast::emulator::check

#include "emulator/check/shadow_mpbs.hpp"

namespace tilecast::emulator::check {
namespace {

using Kind = Access::Kind;

/// A report's line on one access.
std::string line_for(const Access& access) {
  std::string deed;
  switch (access.kind) {
    case Kind::read:
      deed = " reads them in ";
      break;
    case Kind::write:
      deed = " writes them in ";
      break;
    case Kind::store:
      deed = " stores to them through a pointer, after ";
      break;
    case Kind::own_flag:
      deed = " writes the flag " + std::to_string(access.value) + " there in ";
      break;
    case Kind::shared_flag:
    case Kind::signal:
      deed = " writes a flag there in ";
      break;
  }
  return "\n  " + access.site.who() + deed + access.site.call();
}

/// True if two writes of a flag have the same effect in either order.
bool commute(const Access& earlier, const Access& later) {
  return later.kind == Kind::shared_flag ||
         (later.kind == Kind::own_flag && earlier.value == later.value);
}

/// From the first such byte to the last.
Range touched_by_both(const Access& one, const Access& other) {
  const auto shared = [&](std::uint32_t at) { return one.touches(at) && other.touches(at); };
  Range both = one.range.shared_with(other.range);
  while (both.bytes() > 0 && !shared(both.begin)) ++both.begin;
  while (both.bytes() > 0 && !shared(both.end - 1)) --both.end;
  return both;
}

}  // namespace

Mpbs::Mpbs(Buffers& contents, std::size_t cores, std::uint32_t line_bytes)
    : line_bytes_(line_bytes), mpbs_(cores, Mpb{{}, Allocations(contents, line_bytes)}) {}

bool Mpbs::belongs_to_program(const Range& range) const {
  const Allocation* const home = of(range.core).allocations.find(range);
  return home != nullptr && !home->released;
}

void Mpbs::read(const History::Entry& access, const Clock& clock, const LineCache& cache) {
  of(access->range.core).history.read(access, [&](const Access& write) {
    require_order(write, *access, clock);
    require_visible(write, *access, clock, cache);
  });
}

void Mpbs::write(const History::Entry& access, const Clock& clock) {
  of(access->range.core).history.write(access, [&](const Access& earlier) {
    require_order(earlier, *access, clock);
  });
}

void Mpbs::require_order(const Access& earlier, const Access& later, const Clock& clock) const {
  if (clock.has_heard_of(earlier.site.core, earlier.tick)) return;
  const bool flags = earlier.is_flag() && later.is_flag();
  if (flags && commute(earlier, later)) return;
  const Range both = touched_by_both(earlier, later);
  if (both.bytes() == 0) return;
  report((flags ? "race: nothing orders two writers of the flag in "
                : "race: nothing orders two accesses to ") +
         both.text() + line_for(earlier) +
         (earlier.tick == Access::under_way ? ", and has not waited for that to end" : "") +
         line_for(later) + origin(both));
}

void Mpbs::require_visible(const Access& write, const Access& read, const Clock& clock,
                           const LineCache& cache) const {
  const Range both = write.range.shared_with(read.range);
  if (const LineCache::Copy* copy = cache.find(both, write.number)) {
    report("stale line: " + read.site.who() + " reads an old copy of " + both.text() +
           line_for(write) + line_for(read) + ", and has not invalidated since " +
           copy->reader.call());
  }
  if (!clock.has_heard_of(write.site.core, write.drained) &&
      both.end > (write.range.end - 1) / line_bytes_ * line_bytes_) {
    report("undrained line: the end of " + both.text() + " may still be in a write-combine buffer" +
           line_for(write) + ", and no drain comes before the read" + line_for(read));
  }
}

void Mpbs::require_uncached(const Access& write, const LineCache& cache) const {
  if (const LineCache::Copy* copy = cache.find(write.range)) {
    report("stale line: a write to " + write.range.shared_with(copy->lines).text() +
           " hits the cache, and would never leave it" + line_for(write) +
           ", and has not invalidated since " + copy->reader.call());
  }
}

void Mpbs::require_allocated(const Access& access) const {
  const Allocation* const home = of(access.range.core).allocations.find(access.range);
  if (home == nullptr || !home->released) return;
  report("use after free: " + access.range.shared_with(home->lines).text() +
         " are no longer the program's" + line_for(access) + "\n  " + home->site.who() +
         " has released what it got from " + home->site.call());
}

std::string Mpbs::unwritten(const Access& read) const {
  const std::optional<Range> lines = of(read.range.core).allocations.unwritten(read.range);
  if (!lines) return {};
  return "unwritten lines: nobody has written " + lines->text() + line_for(read) + origin(*lines);
}

std::string Mpbs::origin(const Range& range) const {
  if (!belongs_to_program(range)) return {};
  const Allocation& home = *of(range.core).allocations.find(range);
  return "\n  they begin at byte " +
         std::to_string(range.shared_with(home.lines).begin - home.lines.begin) + " of what " +
         home.site.who() + " got from " + home.site.call();
}

}  // namespace tilecast::emulator::check

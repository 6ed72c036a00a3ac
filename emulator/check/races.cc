#include "emulator/check/races.hpp"

namespace tilecast::emulator::check {
namespace {

using Kind = Access::Kind;

/// True if two writes of a flag have the same effect in either order.
bool commute(const Access& earlier, const Access& later) {
  return later.kind == Kind::shared_flag ||
         (later.kind == Kind::own_flag && earlier.value == later.value);
}

/// From the first byte that both accesses touch to the last.
Range touched_by_both(const Access& one, const Access& other) {
  const auto shared = [&](std::size_t at) { return one.touches(at) && other.touches(at); };
  Range both = one.range.intersection(other.range);
  while (both.bytes() > 0 && !shared(both.begin)) ++both.begin;
  while (both.bytes() > 0 && !shared(both.end - 1)) --both.end;
  return both;
}

}  // namespace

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
    case Kind::touch:
      action = " uses them through a pointer, after ";
      break;
    case Kind::atomic:
      action = " changes them atomically in ";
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

std::optional<Range> race_between(const Access& earlier, const Access& later,
                                  const VectorClock& clock) {
  if (clock.covers(earlier.site.core, earlier.epoch)) return std::nullopt;
  if (earlier.sequence == later.sequence && earlier.fences < later.fences) return std::nullopt;
  if (earlier.is_flag() && later.is_flag() && commute(earlier, later)) return std::nullopt;
  const Range both = touched_by_both(earlier, later);
  return both.bytes() == 0 ? std::nullopt : std::optional(both);
}

std::string describe_race(const Access& earlier, const Access& later, const Range& both) {
  return (earlier.is_flag() && later.is_flag() ? "race: nothing orders two writers of the flag in "
                                               : "race: nothing orders two accesses to ") +
         both.text() + line_for(earlier) +
         (earlier.epoch == Access::in_flight ? ", and has not waited for that to end" : "") +
         line_for(later);
}

std::string describe_missing_completion(const Access& put, const Access& later, const Range& both) {
  return "missing fence or quiet: a put may not have arrived in " + both.text() + line_for(put) +
         ", with no quiet or fence that orders it before this:" + line_for(later);
}

std::string describe_origin(const Range& range, const Range& block, const CallSite& site) {
  return "\n  they begin at byte " + std::to_string(range.intersection(block).begin - block.begin) +
         " of what " + site.who() + " got from " + site.call();
}

}  // namespace tilecast::emulator::check

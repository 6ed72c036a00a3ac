#include "emulator/check/relaxed_accesses.hpp"

#include <algorithm>
#include <utility>

#include "emulator/check/races.hpp"

namespace tilecast::emulator::check {
namespace {

using Kind = Access::Kind;
using Noted = mpb::Event::Kind;

constexpr std::size_t most_incoming = 64;

/// Completes those of the puts that fewer than `fences` fences precede.
void complete(PutSequence& puts, std::uint64_t fences, Epoch epoch) {
  for (; !puts.empty(); puts.pop_front()) {
    const History::Entry put = puts.front().lock();
    if (put == nullptr) continue;
    if (put->fences >= fences) return;
    put->epoch = std::min(put->epoch, epoch);
  }
}

/// A write has been seen. So it counts as complete from when it was made, with all that it follows.
void take_as_arrived(const Access& write) {
  const History::Entry signalled = write.signals.lock();
  const Access& put = signalled != nullptr ? *signalled : write;
  put.epoch = std::min(put.epoch, put.issued);
  if (put.sequence != nullptr) complete(*put.sequence, put.fences, put.issued);
}

}  // namespace

Access RelaxedAccesses::make(Kind kind, const CallSite& site, const Range& range) const {
  return {kind, site, range, ordering_.clock(site.core).epoch()};
}

void RelaxedAccesses::noted(const CallSite& site, const mpb::Event& event, std::uint64_t digest) {
  CoreState& self = state_of(site.core);
  const Range range = Range::at(event.lines, event.bytes);
  const Epoch now = ordering_.clock(site.core).epoch();
  switch (event.kind) {
    case Noted::atomic_begins:
      self.atomic = {range};
      break;
    case Noted::atomic_ends:
      if (self.atomic && !self.atomic->has_written) atomic(site, self.atomic->word, false);
      self.atomic.reset();
      break;
    case Noted::relaxed_update:
      if (Context& context = self.contexts[event.context]; context.puts.contains(range.core)) {
        complete(*context.puts[range.core], context.fences, now);
      }
      [[fallthrough]];
    case Noted::relaxed_put:
    case Noted::relaxed_get:
    case Noted::relaxed_poll:
      self.call = event;
      self.digest = digest;
      break;
    case Noted::fence:
      ++self.contexts[event.context].fences;
      break;
    case Noted::quiet:
      for (const auto& [target, puts] : self.contexts[event.context].puts) {
        // A copy, since a poll may yet find that some had arrived earlier.
        PutSequence all = *puts;
        complete(all, UINT64_MAX, now);
      }
      self.contexts.erase(event.context);
      break;
    case Noted::reads:
      if (event.lines)
        memory_.access(std::make_shared<Access>(make(Kind::read, site, range)),
                       ordering_.clock(site.core));
      break;
    case Noted::observed:
      observe(site.core, range);
      break;
    case Noted::touched:
      require_arrived(make(Kind::touch, site, range));
      break;
    default:
      break;
  }
}

void RelaxedAccesses::moved(const CallSite& site, const Range& range, bool writes) {
  CoreState& self = state_of(site.core);
  if (self.atomic) {
    if (writes) atomic(site, range, true);
    self.atomic->has_written |= writes;
  } else if (self.call && self.call->kind == Noted::relaxed_poll) {
    atomic(site, range, false);
  } else if (!writes) {
    memory_.access(std::make_shared<Access>(make(Kind::read, site, range)),
                   ordering_.clock(site.core));
  } else if (self.call && self.call->kind == Noted::relaxed_put) {
    put(site, range);
  } else {
    write(std::make_shared<Access>(make(Kind::write, site, range)));
  }
}

void RelaxedAccesses::put(const CallSite& site, const Range& range) {
  CoreState& self = state_of(site.core);
  const auto access = std::make_shared<Access>(make(Kind::write, site, range));
  access->issued = std::exchange(access->epoch, Access::in_flight);
  access->value = self.digest;
  Context& context = self.contexts[self.call->context];
  std::shared_ptr<PutSequence>& sequence = context.puts[range.core];
  if (sequence == nullptr) sequence = std::make_shared<PutSequence>();
  access->sequence = sequence;
  access->fences = context.fences;
  // Two puts of the same data have the same effect in either order.
  memory_.history(range).for_each_writer(range, [&](const Access& earlier) {
    if (earlier.site.core == site.core && earlier.range == range && earlier.value == self.digest) {
      earlier.epoch = std::min(earlier.epoch, earlier.issued);
    }
  });
  write(access);
  sequence->push_back(access);
  self.latest_put = access;
  if (range.space == mpb::Space::mpb) return;
  std::deque<History::Entry>& incoming = state_of(range.core).incoming;
  if (incoming.size() == most_incoming) incoming.pop_front();
  incoming.push_back(access);
}

void RelaxedAccesses::write(const std::shared_ptr<Access>& access) {
  memory_.access(access, ordering_.clock(access->site.core));
  access->published = ordering_.publish(access->site.core);
}

// One that changes nothing is a poll, which races with no write that it may be waiting for.
void RelaxedAccesses::atomic(const CallSite& site, const Range& word, bool changes) {
  if (!changes) {
    const Access read = make(Kind::read, site, word);
    memory_.require_allocated(read);
    require_arrived(read);
    return observe(site.core, word);
  }
  memory_.history(word).for_each_writer(word, [&](const Access& earlier) {
    if (earlier.kind != Kind::atomic) return;
    take_as_arrived(earlier);
    ordering_.merge(site.core, earlier.published);
  });
  const auto access = std::make_shared<Access>(make(Kind::atomic, site, word));
  access->signals = state_of(site.core).latest_put;
  write(access);
}

void RelaxedAccesses::require_arrived(const Access& later) {
  memory_.history(later.range).for_each_writer(later.range, [&](const Access& put) {
    if (!put.lacks_completion(ordering_.clock(later.site.core))) return;
    const Range bytes = later.kind == Kind::touch ? put.range : put.range.intersection(later.range);
    report(describe_missing_completion(put, later, bytes) + memory_.origin_of(bytes));
  });
}

void RelaxedAccesses::observe(int core, const Range& range) {
  memory_.history(range).for_each_writer(range, [&](const Access& write) {
    take_as_arrived(write);
    ordering_.merge(core, write.published);
  });
}

void RelaxedAccesses::list_forbidden(int core, ForbiddenRanges& ranges) {
  const VectorClock& clock = ordering_.clock(core);
  std::deque<History::Entry>& incoming = state_of(core).incoming;
  std::erase_if(incoming, [&](const History::Entry& put) {
    return clock.covers(put->site.core, put->epoch);
  });
  std::size_t count = 0;
  for (const History::Entry& put : incoming) {
    if (count < ranges.size() && put->lacks_completion(clock)) {
      ranges.at(count++) = {put->range.begin, put->range.bytes()};
    }
  }
}

}  // namespace tilecast::emulator::check

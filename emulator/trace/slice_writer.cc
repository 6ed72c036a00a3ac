#include "emulator/trace/slice_writer.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

namespace tilecast::emulator::trace {
namespace {

Json blank_event(const char* phase) { return {{"ph", phase}, {"pid", 1}}; }

Json arrow_event(const char* phase) {
  Json event = blank_event(phase);
  event["cat"] = "signal";
  event["name"] = "signal";
  return event;
}

}  // namespace

SliceWriter::SliceWriter(const Job& job)
    : file_(job.trace),
      limits_(job.conditions.trace_limits),
      begin_(blank_event("B")),
      end_(blank_event("E")),
      arrow_from_(arrow_event("s")),
      arrow_to_(arrow_event("f")) {
  arrow_to_["bp"] = "e";
  for (const std::string_view name : limits_.names()) names_.emplace(name, false);
  write_name(0, job.floorplan.description().name);
}

void SliceWriter::open(SliceStack& track, int number, int core, const std::string& name) {
  track.number = number;
  track.shown = limits_.shows_core(core);
  if (track.shown) write_name(number, name);
}

void SliceWriter::begin(SliceStack& track, Picoseconds time, std::string_view category,
                        std::string_view name, Json details) {
  advance(track, time);
  bool wanted = names_.empty() || (!track.open.empty() && track.open.back().wanted);
  if (const auto named = names_.find(name); named != names_.end() && category != "access") {
    wanted = named->second = true;
  }
  SliceStack::Slice& slice = track.open.emplace_back();
  slice.wanted = wanted && track.shown && track.now < limits_.time.until;
  if (!slice.wanted) return;
  begin_["cat"] = category;
  begin_["name"] = name;
  begin_["args"] = std::move(details);
  slice.written = track.now >= limits_.time.from;
  if (slice.written) {
    write(begin_, {track.number, track.now});
  } else {
    slice.deferred = begin_;
  }
}

void SliceWriter::end(SliceStack& track, Picoseconds time) {
  advance(track, time);
  if (track.open.back().written) {
    write(end_, {track.number, std::min(track.now, limits_.time.until)});
    has_slices_ = true;
  }
  track.open.pop_back();
}

/// The slices that are still open when the stretch of time comes begin with it.
void SliceWriter::advance(SliceStack& track, Picoseconds time) {
  const Picoseconds from = limits_.time.from;
  const bool arrives = track.now < from && time >= from;
  track.now = std::max(track.now, time);
  if (!arrives) return;
  for (SliceStack::Slice& slice : track.open) {
    if (slice.wanted) write(slice.deferred, {track.number, from});
    slice.written = slice.wanted;
  }
}

TrackTime SliceWriter::point_in(const SliceStack& track, Picoseconds time) const {
  const bool shown = !track.open.empty() && track.open.back().written && time < limits_.time.until;
  return {shown ? track.number : 0, time};
}

void SliceWriter::draw_arrow(TrackTime from, SliceStack& track, Picoseconds time) {
  if (from.track == 0 || from.track == track.number) return;
  advance(track, time);
  const TrackTime to = point_in(track, track.now);
  if (to.track == 0) return;
  arrow_from_["id"] = ++arrows_;
  arrow_to_["id"] = arrows_;
  write(arrow_from_, from);
  write(arrow_to_, to);
}

void SliceWriter::warn_of_unused_limits() const {
  for (const auto& [name, met] : names_) {
    if (met) continue;
    std::cerr << "tilecast: warning: --trace-calls: the job had no call or region named '" + name +
                     "'\n";
  }
  if (!has_slices_ && limits_.limits_anything()) {
    std::cerr << "tilecast: warning: the trace is empty: nothing happened within its limits\n";
  }
}

/// A name need not be UTF-8, but JSON must be.
void SliceWriter::write(const Json& event) {
  file_.write(event.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// In a double, microseconds resolve every picosecond up to 2^32 us, which is 71 minutes.
void SliceWriter::write(Json& event, TrackTime at) {
  event["tid"] = at.track;
  event["ts"] = static_cast<double>(at.time) / 1e6;
  write(event);
}

/// Names a track, or the chip if `track` is 0.
void SliceWriter::write_name(int track, const std::string& name) {
  Json event = blank_event("M");
  event["name"] = track == 0 ? "process_name" : "thread_name";
  event["args"]["name"] = name;
  if (track != 0) event["tid"] = track;
  write(event);
}

}  // namespace tilecast::emulator::trace

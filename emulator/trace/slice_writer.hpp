// Writes the slices and arrows that a trace's limits show, and cuts slices to its stretch of time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/job/job.hpp"
#include "emulator/trace/trace_file.hpp"

namespace tilecast::emulator::trace {

using Json = nlohmann::ordered_json;

/// One track's open slices.
struct SliceStack {
  struct Slice {
    bool wanted = false;  ///< By its core and its name, whatever its time.
    bool written = false;
    Json deferred = {};  ///< Its event, if it began before the stretch of time.
  };

  int number = 0;  ///< From 1, because viewers take thread 0 for the idle one.
  bool shown = false;
  Picoseconds now = 0;  ///< Of its latest slice's start or end.
  std::vector<Slice> open;
};

/// One end of an arrow. Track 0 is a place that the trace does not show.
struct TrackTime {
  int track = 0;
  Picoseconds time = 0;
};

/// It throws as `TraceFile` does.
class SliceWriter {
 public:
  explicit SliceWriter(const Job& job);

  void open(SliceStack& track, int number, int core, const std::string& name);
  void begin(SliceStack& track, Picoseconds time, std::string_view category, std::string_view name,
             Json details);
  void end(SliceStack& track, Picoseconds time);

  /// In the track's innermost slice.
  [[nodiscard]] TrackTime point_in(const SliceStack& track, Picoseconds time) const;
  void draw_arrow(TrackTime from, SliceStack& track, Picoseconds time);

  void close() { file_.close(); }
  void warn_of_unused_limits() const;

 private:
  void advance(SliceStack& track, Picoseconds time);
  void write(const Json& event);
  void write(Json& event, TrackTime at);
  void write_name(int track, const std::string& name);

  TraceFile file_;
  TraceLimits limits_;
  std::map<std::string, bool, std::less<>> names_;  ///< Of the limits, and whether each was met.
  bool has_slices_ = false;
  std::int64_t arrows_ = 0;

  // Each kind of event reuses one object, which saves most of the allocations.
  Json begin_;
  Json end_;
  Json arrow_from_;
  Json arrow_to_;
};

}  // namespace tilecast::emulator::trace

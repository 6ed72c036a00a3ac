// Turns the kernel's events into trace events. Each actor has a track, a call is a slice on it, and
// each access is a slice inside that. Only the open slices and the last write of each flag are
// kept, so memory does not grow with time.
#include "emulator/trace/tracer.hpp"

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "emulator/trace/trace_file.hpp"

namespace tilecast::emulator::trace {
namespace {

const char* name_of(const MoveInfo& move) {
  if (move.folds()) return "combine";
  if (move.from_mpb && move.to_mpb) return "relay";
  if (move.from_mpb) return "get";
  return move.to_mpb ? "put" : "copy";
}

Fields& add_address(Fields& details, std::string_view key, mpb::Address address) {
  if (!address) return details;
  return details.add(key, Fields().add("core", address.core).add("offset", address.offset));
}

Fields details_of(const MoveInfo& move) {
  Fields details;
  details.add("bytes", static_cast<std::int64_t>(move.bytes));
  add_address(details, "from", move.from_mpb);
  add_address(details, "to", move.to_mpb);
  return add_address(details, "flag", move.then.flag);
}

Fields details_of(const mpb::Call& call) {
  Fields details;
  if (call.where.file != nullptr) details.add("file", call.where.file).add("line", call.where.line);
  if (call.peer >= 0)
    details.add(call.kind == mpb::CallKind::collective ? "root" : "peer", call.peer);
  if (call.bytes > 0) details.add("bytes", static_cast<std::int64_t>(call.bytes));
  if (*call.type != '\0') details.add("type", call.type);
  if (*call.op != '\0') details.add("operator", call.op);
  return details;
}

class Tracer final : public Observer {
 public:
  explicit Tracer(const Job& job)
      : cores_(job.floorplan.cores()),
        file_(job.trace, Fields().add("format", 1).add("displayTimeUnit", "ns")),
        unlocks_(job.floorplan.tiles().size()) {
    file_.write(
        metadata("process_name", 0, Fields().add("name", job.floorplan.description().name)));
    for (int core = 0; core < cores_; ++core) track_of({.core = core});
  }

  void job_ended(Picoseconds time, bool failed) override {
    try {
      for (auto& [number, track] : tracks_) end_all(track, time);
      file_.close();
    } catch (const Failure&) {
      if (!failed) throw;
    }
  }
  void core_ended(ActorTime at) override { end_all(track_of(at), at.time); }

  void entered(ActorTime at, const mpb::Call& call) override {
    Track& track = track_of(at);
    begin(track, at.time, "call", call.name, details_of(call));
    if (track.calls++ == 0) track.call = call.name;
  }
  void left(ActorTime at) override {
    Track& track = track_of(at);
    end_access(track, at.time);
    end(track, at.time);
    --track.calls;
  }

  void offloaded(ActorTime at, int context) override {
    track_of({at.core, context}).tasks.push_back(track_of(at).call);
  }
  void task_began(ActorTime at) override {
    Track& track = track_of(at);
    begin(track, at.time, "call", track.tasks.front(), {});
    track.tasks.pop_front();
    ++track.calls;
  }
  void task_ended(ActorTime at) override { left(at); }

  void computed(ActorTime at, Picoseconds until) override {
    end_access(begin_access(at, "compute", {}), until);
  }

  /// The slice of a started move shows only how long its processor took to issue it.
  void move_began(ActorTime at, Serial move, const MoveInfo& info,
                  std::span<const std::byte> /*source*/) override {
    const std::string name = (info.started ? "start " : "") + std::string(name_of(info));
    const Track& track = begin_access(at, name, details_of(info));
    if (info.then.flag) in_flight_[move] = {track.number, track.now};
  }
  void move_returned(ActorTime at, Serial /*move*/) override { end_access(track_of(at), at.time); }

  void flag_write_began(ActorTime at, Serial write, mpb::Signal signal) override {
    Fields details;
    const Track& track = begin_access(at, "write flag", add_address(details, "flag", signal.flag));
    in_flight_[write] = {track.number, track.now};
  }
  void flag_landing(ActorTime /*at*/, Serial write, mpb::Signal signal) override {
    flags_[{signal.flag.core, signal.flag.offset}] = in_flight_.extract(write).mapped();
  }

  void wait_began(ActorTime at, std::span<const mpb::Watch> watches) override {
    Fields details;
    details.add("flags", std::ssize(watches));
    begin_access(at, "wait", add_address(details, "flag", watches.front().flag)).waits = true;
  }
  void flag_read(ActorTime at, mpb::Address flag, std::span<const std::byte> /*line*/,
                 Picoseconds until) override {
    Track& track = track_of(at);
    if (!track.waits) {
      Fields details;
      begin_access(at, "read flag", add_address(details, "flag", flag));
    } else if (const auto write = flags_.find({flag.core, flag.offset}); write != flags_.end()) {
      draw_arrow(write->second, {track.number, std::max(track.now, at.time)});
    }
    end_access(track, until);
  }

  void lock_wanted(ActorTime at, int lock) override {
    begin_access(at, "wait", Fields().add("lock", lock)).waits = true;
  }
  void locked(ActorTime at, int lock) override {
    const Track& track = track_of(at);
    const TrackTime& unlock = unlocks_[static_cast<std::size_t>(lock)];
    if (track.waits) draw_arrow(unlock, {track.number, std::max(track.now, at.time)});
  }
  void unlocked(ActorTime at, int lock) override {
    const Track& track = begin_access(at, "write lock", Fields().add("lock", lock));
    unlocks_[static_cast<std::size_t>(lock)] = {track.number, track.now};
  }

 private:
  static constexpr int process = 1;

  struct Track {
    int number = 0;       ///< From 1, because viewers take thread 0 for the idle one.
    Picoseconds now = 0;  ///< Of its latest slice's start or end.
    int calls = 0;        ///< Open slices, not counting that of an access.
    const char* call = "";
    bool in_access = false;
    bool waits = false;
    std::deque<const char*> tasks;
  };
  struct TrackTime {
    int track = 0;
    Picoseconds time = 0;
  };

  static Fields event(std::string_view phase, TrackTime at) {
    Fields fields;
    return fields.add("ph", phase).add("pid", process).add("tid", at.track).add_time("ts", at.time);
  }
  static Fields metadata(std::string_view name, int track, const Fields& value) {
    Fields fields;
    fields.add("ph", "M").add("pid", process).add("name", name).add("args", value);
    return track == 0 ? fields : fields.add("tid", track);
  }

  Track& track_of(ActorTime at) {
    const int number = 1 + at.context * cores_ + at.core;
    Track& track = tracks_[number];
    if (std::exchange(track.number, number) != 0) return track;
    const std::string queue = at.context == 0 ? "" : " engine " + std::to_string(at.context);
    file_.write(metadata("thread_name", number,
                         Fields().add("name", "core " + std::to_string(at.core) + queue)));
    return track;
  }

  void begin(Track& track, Picoseconds time, std::string_view category, std::string_view name,
             const Fields& details) {
    end_access(track, time);
    track.now = std::max(track.now, time);
    file_.write(event("B", {track.number, track.now})
                    .add("cat", category)
                    .add("name", name)
                    .add("args", details));
  }
  void end(Track& track, Picoseconds time) {
    track.now = std::max(track.now, time);
    file_.write(event("E", {track.number, track.now}));
  }

  /// Unless a hook reports its end, an access lasts until its processor does something else.
  Track& begin_access(ActorTime at, std::string_view name, const Fields& details) {
    Track& track = track_of(at);
    begin(track, at.time, "access", name, details);
    track.in_access = true;
    return track;
  }
  void end_access(Track& track, Picoseconds time) {
    if (std::exchange(track.in_access, false)) end(track, time);
    track.waits = false;
  }
  void end_all(Track& track, Picoseconds time) {
    end_access(track, time);
    for (; track.calls > 0; --track.calls) end(track, time);
  }

  void draw_arrow(TrackTime from, TrackTime to) {
    if (from.track == 0 || from.track == to.track) return;
    ++arrows_;
    const auto as_arrow = [this](Fields end) {
      return end.add("cat", "signal").add("name", "signal").add("id", arrows_);
    };
    file_.write(as_arrow(event("s", from)));
    file_.write(as_arrow(event("f", to)).add("bp", "e"));
  }

  int cores_;
  TraceFile file_;
  std::map<int, Track> tracks_;
  std::unordered_map<Serial, TrackTime> in_flight_;  ///< Where each flag write began.
  std::map<std::pair<int, std::uint32_t>, TrackTime>
      flags_;  ///< The same, for each flag's last write.
  std::vector<TrackTime> unlocks_;
  std::int64_t arrows_ = 0;
};

}  // namespace

std::unique_ptr<Observer> make_tracer(const Job& job) { return std::make_unique<Tracer>(job); }

}  // namespace tilecast::emulator::trace

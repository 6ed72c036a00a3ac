// Turns the kernel's events into trace events. Each actor has a track, a region or a call is a
// slice on it, and each access is a slice inside that. Only the open slices and the last write of
// each flag are kept, so memory does not grow with time.
#include "emulator/trace/tracer.hpp"

#include <cstdint>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "emulator/trace/slice_writer.hpp"

namespace tilecast::emulator::trace {
namespace {

const char* name_of(const MoveInfo& move) {
  if (move.folds()) return "combine";
  if (move.from_address && move.to_address) return "relay";
  if (move.from_address) return "get";
  return move.to_address ? "put" : "copy";
}

Json with_address(Json details, const char* key, mpb::Address address) {
  if (!address) return details;
  Json& object = details[key];
  object["core"] = address.core;
  if (address.in_remote_memory()) object["space"] = "remote";
  // The address of a private buffer would differ from run to run.
  if (!is_exposed(address)) object["offset"] = address.offset;
  return details;
}

using FlagKey = std::tuple<int, mpb::Space, std::size_t>;

FlagKey key_of(mpb::Address flag) { return {flag.core, flag.space, flag.offset}; }

Json details_of(const MoveInfo& move) {
  Json details = with_address({{"bytes", move.bytes}}, "from", move.from_address);
  details = with_address(std::move(details), "to", move.to_address);
  return with_address(std::move(details), "flag", move.then.flag);
}

Json details_of(const mpb::Call& call) {
  Json details = Json::object();
  if (call.where.file != nullptr) details = {{"file", call.where.file}, {"line", call.where.line}};
  if (call.request != nullptr) {
    Json request = details_of(*call.request);
    details["request"] = call.request->name;
    for (const auto& [key, value] : request.items()) {
      details[key == "file" || key == "line" ? "request_" + key : key] = value;
    }
    return details;
  }
  if (call.peer >= 0) details[call.kind == mpb::CallKind::collective ? "root" : "peer"] = call.peer;
  if (call.tag >= 0) details["tag"] = call.tag;
  if (call.bytes > 0) details["bytes"] = call.bytes;
  if (*call.type != '\0') details["type"] = call.type;
  if (*call.op != '\0') details["operator"] = call.op;
  return details;
}

class Tracer final : public Observer {
 public:
  explicit Tracer(const Job& job)
      : cores_(job.floorplan.cores()), writer_(job), unlocks_(job.floorplan.tiles().size()) {
    for (int core = 0; core < cores_; ++core) track_of({.core = core});
  }

  void job_ended(Picoseconds time, bool failed) override {
    try {
      for (auto& [number, track] : tracks_) end_all(track, time);
      writer_.close();
      if (!failed) writer_.warn_of_unused_limits();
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
    writer_.end(track, at.time);
    --track.calls;
  }
  void region_began(ActorTime at, std::string_view name) override {
    Track& track = track_of(at);
    if (track.regions++ < mpb::profile::max_region_depth) {
      begin(track, at.time, "region", name, Json::object());
    }
  }
  void region_ended(ActorTime at) override {
    Track& track = track_of(at);
    if (track.regions == 0) return;
    if (--track.regions >= mpb::profile::max_region_depth) return;
    end_access(track, at.time);
    writer_.end(track, at.time);
  }

  void offloaded(ActorTime at, int context) override {
    track_of({at.core, context}).tasks.push_back(track_of(at).call);
  }
  void task_began(ActorTime at) override {
    Track& track = track_of(at);
    begin(track, at.time, "call", track.tasks.front(), Json::object());
    track.tasks.pop_front();
    ++track.calls;
  }
  void task_ended(ActorTime at) override { left(at); }

  void computed(ActorTime at, Picoseconds until) override {
    end_access(begin_access(at, "compute", Json::object()), until);
  }

  /// The slice of a started move shows only how long its processor took to issue it.
  void move_began(ActorTime at, Serial move, const MoveInfo& info,
                  std::span<const std::byte> /*source*/) override {
    const std::string name = (info.started ? "start " : "") + std::string(name_of(info));
    const Track& track = begin_access(at, name, details_of(info));
    if (info.then.flag) in_flight_[move] = writer_.point_in(track, track.now);
    if (info.to_address.in_mpb() && info.bytes == 1)
      byte_writes_[move] = writer_.point_in(track, track.now);
  }
  /// A single byte may be a flag.
  void data_landing(ActorTime /*at*/, Serial move, mpb::Address target,
                    std::span<const std::byte> /*bytes*/) override {
    if (const auto write = byte_writes_.extract(move)) flags_[key_of(target)] = write.mapped();
  }
  void move_returned(ActorTime at, Serial /*move*/) override { end_access(track_of(at), at.time); }

  void flag_write_began(ActorTime at, Serial write, mpb::Signal signal) override {
    const Track& track = begin_access(at, "write flag", with_address({}, "flag", signal.flag));
    in_flight_[write] = writer_.point_in(track, track.now);
  }
  void flag_landing(ActorTime /*at*/, Serial write, mpb::Signal signal) override {
    flags_[key_of(signal.flag)] = in_flight_.extract(write).mapped();
  }

  void wait_began(ActorTime at, std::span<const mpb::Watch> watches) override {
    Json details = with_address({{"flags", watches.size()}}, "flag", watches.front().flag);
    begin_access(at, "wait", std::move(details)).waits = true;
  }
  void flag_read(ActorTime at, mpb::Address flag, std::span<const std::byte> /*line*/,
                 Picoseconds until) override {
    Track& track = track_of(at);
    if (!track.waits) {
      begin_access(at, "read flag", with_address({}, "flag", flag));
    } else if (const auto write = flags_.find(key_of(flag)); write != flags_.end()) {
      writer_.draw_arrow(write->second, track, at.time);
    }
    end_access(track, until);
  }

  void atomic_applied(ActorTime at, const mpb::Atomic& atomic,
                      std::span<const std::byte> /*result*/, Picoseconds until) override {
    end_access(begin_access(at, "atomic", with_address({}, "word", atomic.word)), until);
  }

  void lock_wanted(ActorTime at, int lock) override {
    begin_access(at, "wait", {{"lock", lock}}).waits = true;
  }
  void locked(ActorTime at, int lock) override {
    Track& track = track_of(at);
    const TrackTime& unlock = unlocks_[static_cast<std::size_t>(lock)];
    if (track.waits) writer_.draw_arrow(unlock, track, at.time);
  }
  void unlocked(ActorTime at, int lock) override {
    const Track& track = begin_access(at, "write lock", {{"lock", lock}});
    unlocks_[static_cast<std::size_t>(lock)] = writer_.point_in(track, track.now);
  }

 private:
  struct Track : SliceStack {
    int calls = 0;  ///< Open ones.
    std::uint64_t regions = 0;
    const char* call = "";
    bool in_access = false;
    bool waits = false;
    std::deque<const char*> tasks;
  };

  Track& track_of(ActorTime at) {
    const int number = 1 + at.context * cores_ + at.core;
    Track& track = tracks_[number];
    if (track.number != 0) return track;
    const std::string queue = at.context == 0 ? "" : " engine " + std::to_string(at.context);
    writer_.open(track, number, at.core, "core " + std::to_string(at.core) + queue);
    return track;
  }

  void begin(Track& track, Picoseconds time, const char* category, std::string_view name,
             Json details) {
    end_access(track, time);
    writer_.begin(track, time, category, name, std::move(details));
  }

  /// Unless a hook reports its end, an access lasts until its processor does something else.
  Track& begin_access(ActorTime at, std::string_view name, Json details) {
    Track& track = track_of(at);
    begin(track, at.time, "access", name, std::move(details));
    track.in_access = true;
    return track;
  }
  void end_access(Track& track, Picoseconds time) {
    if (std::exchange(track.in_access, false)) writer_.end(track, time);
    track.waits = false;
  }
  void end_all(Track& track, Picoseconds time) {
    end_access(track, time);
    while (!track.open.empty()) writer_.end(track, time);
  }

  int cores_;
  SliceWriter writer_;
  std::map<int, Track> tracks_;
  std::unordered_map<Serial, TrackTime> in_flight_;  ///< Where each flag write began.
  std::unordered_map<Serial, TrackTime> byte_writes_;
  std::map<FlagKey, TrackTime> flags_;  ///< The same, for each flag's last write.
  std::vector<TrackTime> unlocks_;
};

}  // namespace

std::unique_ptr<Observer> make_tracer(const Job& job) { return std::make_unique<Tracer>(job); }

}  // namespace tilecast::emulator::trace

// One core's state for one team: the team's region of the MPB, and its queue of collectives.
//
// A team owns the same lines on all its members. It allocates some to the program, or to the teams
// that are split from it, and its collectives use the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "collectives/communicator/communicator.hpp"
#include "lib/runtime/backend.hpp"
#include "rma/memory/symmetric_heap.hpp"

namespace tilecast::lib {

/// A non-blocking collective. Those of one team complete in the order of their numbers.
struct QueuedTask {
  collectives::Task task;
  TeamState* team = nullptr;
  std::uint64_t number = 0;
  QueuedTask* next = nullptr;
};

template <mpb::Port P>
bool offloads(P& port) {
  return mpb::has<&mpb::Capabilities::offload>(port);
}

template <mpb::Port P>
class TeamContext : public TeamState {
  using Communicator = collectives::Communicator<P>;

 public:
  /// Keeps the team's lines from being lent while a blocking call uses them.
  class Busy {
   public:
    explicit Busy(TeamContext& team) : team_(team) { team_.occupied_ = true; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { team_.occupied_ = false; }

   private:
    TeamContext& team_;
  };

  /// `region` is as `prepare` left it, or else zeros.
  TeamContext(const TeamState& state, P& port, rma::Background& background, base::Arena& arena,
              rma::Extent region, std::span<std::byte> scratch, rma::Sequence first)
      : TeamState(state),
        port_(port),
        completions_{port.core(), region.offset},
        region_(region),
        scratch_(scratch),
        heap_(arena, without_completions(port, region), rma::least_lines * port.chip().line_bytes,
              port.chip().line_bytes),
        communicator_(port, background, group, rank, heap_.unclaimed(), scratch, first) {}

  static TeamContext& of(TeamState& team) { return static_cast<TeamContext&>(team); }

  static std::uint32_t least_bytes(P& port) {
    return (rma::least_lines + (offloads(port) ? 1 : 0)) * port.chip().line_bytes;
  }

  [[nodiscard]] Communicator& communicator() { return communicator_; }
  [[nodiscard]] rma::Extent region() const { return region_; }
  [[nodiscard]] std::span<std::byte> scratch() const { return scratch_; }
  [[nodiscard]] rma::SymmetricHeap& heap() { return heap_; }
  /// A number that the members agree on, and that is new each time.
  [[nodiscard]] std::uint64_t next_serial() { return ++serial_; }

  /// Collective, and only while the team is `Busy`. Every member calls `initialise` on the lines
  /// before any member can use them.
  template <class Initialise>
  std::optional<rma::Extent> allocate(std::size_t bytes, Initialise initialise) {
    const std::optional<rma::Extent> lines = heap_.allocate(bytes);
    communicator_.move_to(heap_.unclaimed(), [&] {
      if (lines) initialise(*lines);
    });
    return lines;
  }

  /// Collective, and only while the team is `Busy`. `abandon` is called when nobody uses the lines
  /// any more, and before the collectives do.
  template <class Abandon>
  void release(std::uint32_t offset, Abandon abandon) {
    const rma::Extent lines = heap_.release(offset);
    communicator_.move_to(heap_.unclaimed(), [&] { abandon(lines); });
  }

  /// Makes lines of this team ready to be the region of a new one.
  void prepare(rma::Extent region, rma::Sequence first) {
    if (offloads(port_)) port_.write_flag({{port_.core(), region.offset}, 0});
    Communicator::prepare(port_, without_completions(port_, region), first);
  }

  [[nodiscard]] bool idle() const { return completed_ == queued_; }
  [[nodiscard]] bool is_free() const { return idle() && !occupied_; }
  [[nodiscard]] bool complete(const QueuedTask& task) const { return completed_ >= task.number; }

  void enqueue(QueuedTask& task) {
    task.team = this;
    task.number = ++queued_;
    if constexpr (P::capabilities.offload) {
      if (offloads(port_)) return port_.offload(run_offloaded, &task, id);
    }
    (first_ == nullptr ? first_ : last_->next) = &task;
    last_ = &task;
  }

  /// Advances the queue as far as it goes without waiting.
  void advance(rma::WatchList& watches) {
    if (offloads(port_) && !idle()) {
      completed_ = port_.read_flag(completions_);
      if (!idle()) watches.add({completions_, completed_ + 1});
    }
    for (; first_ != nullptr && !occupied_; first_ = first_->next) {
      if (!begun_) communicator_.begin(first_->task);
      begun_ = !communicator_.advance(rma::WaitMode::poll(watches));
      if (begun_) return;
      ++completed_;
    }
  }

  rma::Extent lend(bool may_wait) {
    if (!is_free() || offloads(port_)) return {};
    // A wait advances the background, which may ask for the same lines.
    occupied_ = true;
    const rma::Extent lines = communicator_.idle_lines(may_wait);
    occupied_ = lines.bytes > 0;
    return lines;
  }
  void take_back() { occupied_ = false; }

  TeamContext* next = nullptr;  // NOLINT(misc-non-private-member-variables-in-classes)

 private:
  /// An offload engine counts its finished tasks in the region's first line.
  static rma::Extent without_completions(P& port, rma::Extent region) {
    const std::uint32_t line = offloads(port) ? port.chip().line_bytes : 0;
    return {region.offset + line, region.bytes - line};
  }

  static void run_offloaded(void* context) {
    const QueuedTask& queued = *static_cast<QueuedTask*>(context);
    auto& team = of(*queued.team);
    team.communicator_.begin(queued.task);
    team.communicator_.advance(rma::WaitMode::block());
    team.port_.write_flag({team.completions_, queued.number});
  }

  P& port_;
  mpb::Address completions_;
  rma::Extent region_;
  std::span<std::byte> scratch_;
  std::uint64_t serial_ = 0;

  std::uint64_t queued_ = 0;
  std::uint64_t completed_ = 0;
  QueuedTask* first_ = nullptr;
  QueuedTask* last_ = nullptr;
  bool begun_ = false;
  bool occupied_ = false;  ///< By a blocking call, or by a message that borrows the slots.

  rma::SymmetricHeap heap_;
  Communicator communicator_;
};

}  // namespace tilecast::lib

// Cuts one core's steps of a schedule into the chunks that it sends and receives.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "collectives/executor/chunks.hpp"
#include "collectives/schedule/task.hpp"

namespace tilecast::collectives {

class ChunkIterator {
 public:
  using Steps = base::Uninitialised<Step, 2>;

  /// A `Step` spans three pages. Cores that take turns in one address space may give one `shared`
  /// step: each iterator then copies a short step out of it, and needs `steps` only for a long one.
  explicit ChunkIterator(Steps& steps, Step* shared = nullptr) : storage_(steps), shared_(shared) {}

  /// The arguments must outlive the iteration. Signals may be posted to `signal_cells` cells.
  void begin(const Schedule& schedule, const Problem& problem, const Buffers& buffers, int rank,
             std::uint32_t signal_cells = 0);

  /// True if it has ended early, at a step that is wider than this build allows.
  [[nodiscard]] bool overflowed() const { return steps_ == 0 && plan_.ticks != 0; }

  /// Goes back to the first chunks.
  void rewind();

  // As `ChunkSource` describes them.
  [[nodiscard]] const ChunkPlan& plan() const { return plan_; }

  [[nodiscard]] bool sending() const { return sends_.index < steps_; }
  [[nodiscard]] const SendChunk& next_send() const { return send_; }
  [[nodiscard]] std::span<const Send> readers() const { return readers_; }
  void pop_send();

  [[nodiscard]] bool receiving() const { return receives_.index < steps_; }
  [[nodiscard]] const RecvChunk& next_recv() const { return recv_; }
  void pop_recv();

  [[nodiscard]] bool send_is_ready() const { return !awaits_receive(receives_.item); }
  [[nodiscard]] bool send_relays_recv() const {
    return sending() && buffers_->at(send_.block) == buffers_->at(recv_.into) &&
           send_.block.bytes == recv_.into.bytes && sends_.index > receives_.index &&
           !awaits_receive(receives_.item + 1);
  }
  [[nodiscard]] bool recv_is_transient() const;

  [[nodiscard]] bool is_root() const { return rank_ == problem_->root; }

  /// Working space, while no iteration is under way.
  [[nodiscard]] Step& spare_step() { return storage_[0]; }

 private:
  struct LoadedStep {
    static constexpr std::size_t few = configuration::small ? 0 : 3;

    std::span<const Send> sends;
    std::span<const Receive> receives;
    std::size_t next = 0;
    base::Uninitialised<Send, few> copied_sends;
    base::Uninitialised<Receive, few> copied_receives;

    template <class Item>
    [[nodiscard]] std::span<const Item> items() const;
    /// False if the step is too long.
    bool copy(const Step& step);
  };

  struct Cursor {
    const LoadedStep* step = nullptr;
    std::size_t index = 0;
    std::uint64_t tick = 0;   ///< From the start of the schedule.
    std::size_t offset = 0;   ///< Of this tick's chunks within their blocks.
    std::size_t longest = 0;  ///< Among this side's blocks in the step.
    std::size_t item = 0;
  };

  const LoadedStep& load_step(std::size_t index, std::size_t place);
  template <class Item>
  void load(Cursor& cursor, const Cursor& other, std::size_t index);
  template <class Item>
  const Item* seek(Cursor& cursor, const Cursor& other);
  [[nodiscard]] std::uint32_t lane_of(const Endpoint& endpoint) const;
  [[nodiscard]] Block chunk_of(const Block& block, std::size_t offset) const;
  void find_send();
  void find_recv();
  /// True if the next send overlaps a chunk that has yet to be received, from `item` of this tick
  /// on.
  [[nodiscard]] bool awaits_receive(std::size_t item) const;

  const Schedule* schedule_ = nullptr;
  const Problem* problem_ = nullptr;
  const Buffers* buffers_ = nullptr;
  int rank_ = 0;
  bool pushes_ = false;
  std::size_t steps_ = 0;
  std::size_t slack_ = 0;
  std::size_t chunk_ = 0;
  std::size_t ticks_per_step_ = 1;

  ChunkPlan plan_;
  Cursor sends_;
  Cursor receives_;
  SendChunk send_;
  std::span<const Send> readers_;  ///< Several, if their readers pull one block.
  RecvChunk recv_;
  Steps& storage_;
  Step* shared_;
  std::array<LoadedStep, 2> loaded_;
};

static_assert(ChunkSource<ChunkIterator>);

}  // namespace tilecast::collectives

// The emulator as a port: one core's side of its mailbox, the same in both hosts. It does all that
// touches the core's private memory, and leaves the MPBs and all timing to the engine.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "emulator/port/command_buffer.hpp"
#include "emulator/port/held_buffers.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;

struct MoveOrder;

/// What is the same for all ports of a job.
struct PortConfig {
  mpb::Chip chip;
  mpb::ClusterLink link;
  bool observed = false;
  bool checked = false;
  double host_time_scale = 0;
};

/// What a host gives one core.
class CoreHost {
 public:
  /// Hands the mailbox to the engine, and returns when it is back.
  virtual void hand_over() = 0;
  [[nodiscard]] virtual std::byte* own_mpb() = 0;
  [[nodiscard]] virtual std::byte* shared_memory(std::size_t bytes) = 0;

 protected:
  ~CoreHost() = default;
};

class Port {
 public:
  static constexpr mpb::Capabilities capabilities{.dma_ports = 4,
                                                  .posted_writes = true,
                                                  .shared_memory = true,
                                                  .clock_control = true,
                                                  .virtual_time = true,
                                                  .offload = true};

  Port(int core, const PortConfig& terms, CoreHost& seat, CommandBuffer mailbox,
       Whereabouts& whereabouts);
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port();

  // mpb::Port, as mpb/port/port.hpp describes it.
  [[nodiscard]] int core() const { return core_; }
  [[nodiscard]] const mpb::Chip& chip() const { return config_.chip; }
  [[nodiscard]] std::byte* own_mpb();
  void move(const mpb::Move& move) { carry(move, false); }
  void start(const mpb::Move& move) { carry(move, true); }
  void await_all_but(std::size_t count);
  void invalidate() {
    context_->at_hand = {};
    if (config_.observed) post(Opcode::invalidate);
  }
  void drain() {
    if (config_.observed) post(Opcode::drain);
  }
  void write_flag(mpb::Signal signal);
  mpb::FlagValue read_flag(mpb::Address flag);
  mpb::Woken wait_any(std::span<const mpb::Watch> watches);
  void relax() { tell(Opcode::relax); }
  bool try_lock(int core) { return ask(Opcode::try_lock, checked_core(core)) != 0; }
  void lock(int core) { ask(Opcode::lock, checked_core(core)); }
  void unlock(int core) { tell(Opcode::unlock, checked_core(core)); }
  Picoseconds now();
  void compute(std::uint64_t cycles) { tell(Opcode::compute, cycles); }
  [[noreturn]] void fail(std::string_view message);
  void enter(const mpb::Call& call);
  void leave();
  void note(const mpb::Event& event) {
    if (config_.observed) post_event(event);
  }

  [[nodiscard]] std::byte* shared_memory(std::size_t bytes);
  void set_clock_divider(int core, int divider);
  [[nodiscard]] mpb::ClusterLink cluster_link() const { return config_.link; }
  void idle_until(Picoseconds time) { tell(Opcode::idle_until, static_cast<std::uint64_t>(time)); }
  void offload(void (*task)(void*), void* context, std::uint64_t queue);

  // What only an emulator can do. None of it makes an access.
  /// All cores go on together, at the first multiple of `grain` when all have come and the chip is
  /// quiet. Returns that time.
  Picoseconds align(Picoseconds grain = 1) {
    return static_cast<Picoseconds>(ask(Opcode::align, static_cast<std::uint64_t>(grain)));
  }
  /// From now on none of this core's buffers is in a cache.
  void forget_caches() { tell(Opcode::forget_caches); }

  // The host calls these before the core's code, and after it.
  void begin();
  void finish();
  /// In place of `finish`, for a status other than 0. It ends the job.
  [[noreturn]] void exit(int status);

 private:
  struct Queue;

  /// The core, or a queue of tasks on its offload engine.
  struct Context {
    int depth = 0;  ///< Of calls and port operations. At 0 the program's own code runs.
    int calls = 0;
    mpb::Address at_hand = {};
    std::array<std::byte, mpb::max_line_bytes> line{};
  };

  /// Brackets an operation.
  class Visit {
   public:
    explicit Visit(Port& port) : port_(port) { port_.come_from_program(); }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { port_.return_to_program(); }

   private:
    Port& port_;
  };

  void come_from_program() {
    if (context_->depth++ != 0) return;
    if (config_.host_time_scale > 0) charge_host_time();
    if (!held_.empty()) check_held_buffers();
  }
  void return_to_program() {
    if (context_->depth == 1 && (has_pointers_ || config_.host_time_scale > 0 || !held_.empty())) {
      prepare_return();
    }
    --context_->depth;
  }
  void charge_host_time();
  void check_held_buffers();
  void prepare_return();

  /// Room for a request's body, which `commit` makes part of the batch.
  std::byte* reserve(Opcode ask, std::uint64_t value, std::size_t body_bytes) {
    if (mailbox_.head().request_bytes >= CommandBuffer::usual_batch) [[unlikely]]
      hand_over();
    const Command request = {ask, static_cast<std::uint32_t>(body_bytes), value};
    std::byte* const place = mailbox_.requests() + mailbox_.head().request_bytes;
    std::memcpy(place, &request, sizeof request);
    return place + sizeof request;
  }
  /// The engine reads what is committed even if the process exits before its next hand-over.
  void commit(std::size_t body_bytes) {
    mailbox_.head().request_bytes += static_cast<std::uint32_t>(Command::bytes_with(body_bytes));
  }
  void post(Opcode ask, std::uint64_t value = 0, std::span<const std::byte> body = {}) {
    std::byte* const place = reserve(ask, value, body.size());
    if (!body.empty()) std::memcpy(place, body.data(), body.size());
    commit(body.size());
  }
  void post_call(const mpb::Call& call);
  void post_event(const mpb::Event& event);

  /// Returns when the engine answers this context. The answer lasts until the next request.
  std::uint64_t hand_over() {
    if (queue_ != nullptr) [[unlikely]] {
      suspend_task();
    } else {
      for (seat_.hand_over(); mailbox_.head().context != 0; seat_.hand_over()) resume_task();
    }
    return mailbox_.head().value;
  }
  void suspend_task();
  void resume_task();
  void tell(Opcode ask, std::uint64_t value = 0);
  std::uint64_t ask(Opcode ask, std::uint64_t value = 0);

  void carry(const mpb::Move& move, bool started);
  [[nodiscard]] MoveOrder order_for(const mpb::Move& move, bool started);
  mpb::FlagValue take_line(mpb::Address flag);
  void drop_line_under(mpb::Address start, std::size_t bytes);
  [[nodiscard]] bool holds(mpb::Address start, std::size_t bytes) const;
  void check_range(mpb::Address start, std::size_t bytes);
  void check_flag(mpb::Address flag);
  std::uint64_t checked_core(int core);
  /// Ends the job, and says what is wrong with that range or flag.
  [[noreturn, gnu::cold, gnu::noinline]] void refuse(mpb::Address start, std::size_t bytes);
  [[noreturn]] void end_job(const std::string& message, int status);
  void run_tasks(Queue& queue);

  int core_;
  const PortConfig& config_;
  CoreHost& seat_;
  CommandBuffer mailbox_;
  Whereabouts& whereabouts_;
  const char* shown_name_ = nullptr;  ///< Whence the texts in `whereabouts_` were copied.
  const char* shown_file_ = nullptr;
  bool has_pointers_ = false;
  std::int64_t host_nanoseconds_ = 0;  ///< When the program's own code last began to run.
  check::HeldBuffers held_;            ///< Empty unless the job is checked.
  Context own_;
  Context* context_ = &own_;
  Queue* queue_ = nullptr;                      ///< The one that runs, if any.
  std::vector<std::unique_ptr<Queue>> queues_;  ///< Context 1 is the first.
};

static_assert(mpb::Port<Port>);

}  // namespace tilecast::emulator

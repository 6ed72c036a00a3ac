// The emulator's port, the same in both hosts. It turns one core's accesses into commands for the
// simulation kernel. It accesses private memory itself; the kernel has the MPBs and all timing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/mapping/sparse_memory.hpp"
#include "emulator/port/command_buffer.hpp"
#include "emulator/port/footprint.hpp"
#include "emulator/port/held_buffers.hpp"
#include "emulator/port/meters.hpp"
#include "emulator/port/watchpoints.hpp"
#include "mpb/port/port.hpp"

namespace tilecast::emulator {

using mpb::Picoseconds;

struct MoveInfo;
enum class Copy : std::uint8_t;

/// What is the same for all ports of a job.
struct PortConfig {
  mpb::Chip chip;
  mpb::ClusterLink link;
  std::uint64_t memory_bytes = 0;  ///< For a core's buffers; 0 for no limit.
  ComputeDescription compute = {};
  bool observed = false;
  bool checked = false;
  double host_time_scale = 0;
};

/// A core's interface to its host.
class CoreHost {
 public:
  /// Passes the command buffer to the kernel, and returns when it is back.
  virtual void hand_over() = 0;
  [[nodiscard]] virtual std::byte* own_mpb() = 0;
  [[nodiscard]] virtual std::byte* shared_memory(std::size_t bytes) = 0;
  /// It has a part for each core.
  [[nodiscard]] virtual base::SparseMemory& remote_memory() = 0;

 protected:
  ~CoreHost() = default;
};

class Port {
 public:
  static constexpr mpb::Capabilities capabilities{.dma_ports = 4,
                                                  .posted_writes = true,
                                                  .shared_memory = true,
                                                  .remote_memory = true,
                                                  .atomics = true,
                                                  .multicast = true,
                                                  .zero_copy = true,
                                                  .clock_control = true,
                                                  .virtual_time = true,
                                                  .offload = true};

  Port(int core, const PortConfig& config, CoreHost& host, CommandBuffer commands,
       CoreStatus& status);
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port();

  // mpb::Port, as mpb/port/port.hpp describes it.
  [[nodiscard]] int core() const { return core_; }
  [[nodiscard]] const mpb::Chip& chip() const { return config_.chip; }
  [[nodiscard]] std::byte* own_mpb();
  void move(const mpb::Move& move) { issue_move(move, false, Copy{}); }
  void start(const mpb::Move& move) { issue_move(move, true, Copy{}); }
  void await_all_but(std::size_t count);
  void invalidate() {
    context_->cached_flag = {};
    if (config_.observed) post(Opcode::invalidate);
  }
  void drain() {
    if (config_.observed) post(Opcode::drain);
  }
  void write_flag(mpb::Signal signal);
  mpb::FlagValue read_flag(mpb::Address flag);
  mpb::Woken wait_any(std::span<const mpb::Watch> watches);
  void relax();
  [[nodiscard]] bool begin_run_ahead(const mpb::CallBuffers& buffers);
  void end_run_ahead(const mpb::CallBuffers& buffers);
  bool try_lock(int core) { return query(Opcode::try_lock, checked_core(core)) != 0; }
  void lock(int core) { query(Opcode::lock, checked_core(core)); }
  void unlock(int core) { submit(Opcode::unlock, checked_core(core)); }
  Picoseconds now();
  void compute(std::uint64_t cycles);
  [[noreturn]] void fail(std::string_view message);
  void enter(const mpb::Call& call);
  void leave();
  void resume_call() {
    if (config_.observed) post(Opcode::resume_call);
  }
  void begin_region(std::string_view name) { post_region(Opcode::begin_region, name); }
  void end_region() { post_region(Opcode::end_region, {}); }
  void note(const mpb::Event& event) {
    if (event.kind == mpb::Event::Kind::finished) polls_.acted();
    if (config_.observed) post_event(event);
    if (event.buffer.size() >= Footprint::least_bytes) count_buffer(event.kind, event.buffer);
  }
  void joined(std::uint64_t team) { status_.log.use_team(team); }
  void find_messages_in(const mpb::UnmatchedMessages& source) { messages_ = &source; }

  [[nodiscard]] std::byte* shared_memory(std::size_t bytes);
  [[nodiscard]] std::byte* own_remote_memory();
  [[nodiscard]] base::Text commit(std::size_t offset, std::size_t bytes);
  void decommit(std::size_t offset, std::size_t bytes);
  [[nodiscard]] base::Text populate(mpb::Address first, std::size_t bytes);
  std::uint64_t atomic(const mpb::Atomic& atomic);
  void multicast(const mpb::Multicast& puts);
  [[nodiscard]] mpb::Address expose(const std::byte* buffer) const;
  void set_clock_divider(int core, int divider);
  [[nodiscard]] mpb::ClusterLink cluster_link() const { return config_.link; }
  [[nodiscard]] bool in_call() const { return own_.depth > 0; }
  void compute_work(std::uint64_t flops, std::uint64_t bytes) {
    compute(cycles_for_work(config_.compute, flops, bytes));
  }
  void charge_program();
  void idle_until(Picoseconds time) {
    submit(Opcode::idle_until, static_cast<std::uint64_t>(time));
  }
  void offload(void (*task)(void*), void* context, std::uint64_t queue);

  // What only an emulator can do. None of it makes an access.
  /// A barrier that costs nothing: all cores continue at the first multiple of `period` after all
  /// have arrived and the chip is idle. Returns that time.
  Picoseconds align(Picoseconds period = 1) {
    return static_cast<Picoseconds>(query(Opcode::align, static_cast<std::uint64_t>(period)));
  }
  /// From now on none of this core's buffers is in a cache.
  void forget_caches() { submit(Opcode::forget_caches); }

  // The host calls these before the core's code, and after it.
  void begin();
  void finish();
  /// In place of `finish`, for a status other than 0. It ends the job.
  [[noreturn]] void exit(int status);
  [[nodiscard]] base::SparseMemory& remote_memory() { return host_.remote_memory(); }
  /// The stack of the offloaded task that is running; empty if none is.
  [[nodiscard]] std::span<const std::byte> task_stack() const;

 private:
  struct TaskQueue;

  /// The core, or a queue of tasks on its offload engine.
  struct Context {
    int depth = 0;  ///< Of calls and port operations. At 0 the program's own code runs.
    int calls = 0;
    mpb::Address cached_flag = {};
    std::array<std::byte, mpb::max_line_bytes> line{};
  };

  /// Marks the time that a port operation spends inside the library.
  class Scope {
   public:
    explicit Scope(Port& port) : port_(port) { port_.enter_library(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { port_.leave_library(); }

   private:
    Port& port_;
  };

  void enter_library() {
    if (context_->depth == 0) polls_.call_begins();
    if (watchpoints_.armed()) [[unlikely]]
      watchpoints_.disarm();
    if (context_->depth++ != 0) return;
    if (config_.host_time_scale > 0) charge_host_time();
    if (instructions_.in_use()) charge_instructions();
    if (!held_.empty()) check_held_buffers();
  }
  void leave_library() {
    if (context_->depth == 1 && (has_pointers_ || config_.host_time_scale > 0 || !held_.empty())) {
      prepare_return();
    }
    if (--context_->depth != 0) return;
    if (instructions_.in_use()) instructions_.start();
    polls_.call_returns();
  }
  void charge_host_time();
  void charge_instructions();
  void check_held_buffers();
  void prepare_return();
  void use_pointers();
  void watch_forbidden_ranges();
  void count_buffer(mpb::Event::Kind kind, std::span<const std::byte> buffer);

  /// Returns space for a command's body. `append` then adds the command to the batch.
  std::byte* reserve(Opcode opcode, std::uint64_t value, std::size_t body_bytes) {
    if (commands_.header().command_bytes >= CommandBuffer::flush_bytes) [[unlikely]]
      hand_over();
    const Command command = {opcode, static_cast<std::uint32_t>(body_bytes), value};
    std::byte* const target = commands_.commands() + commands_.header().command_bytes;
    std::memcpy(target, &command, sizeof command);
    return target + sizeof command;
  }
  /// The kernel reads appended commands even if the process exits before its next handoff.
  void append(std::size_t body_bytes) {
    commands_.header().command_bytes += static_cast<std::uint32_t>(Command::bytes_with(body_bytes));
  }
  void post(Opcode opcode, std::uint64_t value = 0, std::span<const std::byte> body = {}) {
    std::byte* const target = reserve(opcode, value, body.size());
    if (!body.empty()) std::memcpy(target, body.data(), body.size());
    append(body.size());
  }
  void post_call(const mpb::Call& call, bool is_request);
  void post_event(const mpb::Event& event);
  void post_region(Opcode opcode, std::string_view name);

  /// Returns when the kernel replies to this context. The reply is valid until the next command.
  std::uint64_t hand_over() {
    if (queue_ != nullptr) [[unlikely]] {
      suspend_task();
    } else {
      for (host_.hand_over(); commands_.header().context != 0; host_.hand_over()) {
        commands_.header().context == BatchHeader::deliveries ? take_deliveries() : resume_task();
      }
    }
    return commands_.header().value;
  }
  void suspend_task();
  void resume_task();
  void take_deliveries();
  void submit(Opcode opcode, std::uint64_t value = 0);
  std::uint64_t query(Opcode opcode, std::uint64_t value = 0);

  void issue_move(const mpb::Move& move, bool started, Copy copy);
  [[nodiscard]] bool is_mirrored(const mpb::Move& move) const;
  [[nodiscard]] std::optional<std::uint64_t> kernel_number(const mpb::Combiner& combiner);
  void issue_long_move(const mpb::Move& move, const MoveInfo& info);
  [[nodiscard]] MoveInfo info_for(const mpb::Move& move, bool started);
  /// Nowhere for a word of remote memory, which is never cached.
  [[nodiscard]] mpb::Address line_of(mpb::Address flag) const;
  mpb::FlagValue cache_line(mpb::Address flag);
  void invalidate_overlap(mpb::Address start, std::size_t bytes);
  [[nodiscard]] bool in_range(mpb::Address start, std::size_t bytes) const;
  void check_range(mpb::Address start, std::size_t bytes);
  void check_flag(mpb::Address flag);
  std::uint64_t checked_core(int core);
  /// Ends the job, and says what is wrong with that range or flag.
  [[noreturn, gnu::cold, gnu::noinline]] void fail_bad_address(mpb::Address start,
                                                               std::size_t bytes);
  [[noreturn]] void end_job(const std::string& message, int status);
  void run_tasks(TaskQueue& queue);

  int core_;
  const PortConfig& config_;
  CoreHost& host_;
  CommandBuffer commands_;
  CoreStatus& status_;
  mpb::PollTracker polls_{status_.polls};
  const char* copied_name_ = nullptr;  ///< The sources of the strings in `status_`.
  const char* copied_file_ = nullptr;
  const mpb::Call* call_ = nullptr;  ///< The outermost.
  const mpb::UnmatchedMessages* messages_ = nullptr;
  bool has_pointers_ = false;
  std::optional<MirrorInfo> mirror_;  ///< While the core runs ahead.
  mpb::Combiner::Kernel last_kernel_ = nullptr;
  std::optional<std::uint64_t> last_kernel_number_;
  InstructionMeter instructions_;
  HostTimeMeter host_time_;
  check::HeldBuffers held_;  ///< Empty unless the job is checked.
  check::Watchpoints watchpoints_;
  Footprint footprint_;
  bool overfull_ = false;  ///< The kernel has been told so.
  Context own_;
  Context* context_ = &own_;
  TaskQueue* queue_ = nullptr;                      ///< The one that runs, if any.
  std::vector<std::unique_ptr<TaskQueue>> queues_;  ///< Context 1 is the first.
};

static_assert(mpb::Port<Port> && mpb::RunsAhead<Port>);

}  // namespace tilecast::emulator

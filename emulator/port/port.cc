// The port's commands other than moves and flags: offloaded tasks, failures, and what it reports of
// the program's calls.
#include "emulator/port/port.hpp"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <exception>
#include <utility>

#include "base/fiber/fiber.hpp"
#include "base/fiber/stacks.hpp"
#include "base/text/text.hpp"
#include "mpb/profile/profile.hpp"

namespace tilecast::emulator {
namespace {

/// Copies a string, or its end if it is too long.
void copy_tail(std::span<char> field, const char* text) {
  std::string_view kept = text == nullptr ? "" : text;
  if (kept.size() >= field.size()) kept.remove_prefix(kept.size() - field.size() + 1);
  *std::copy(kept.begin(), kept.end(), field.begin()) = '\0';
}

}  // namespace

struct Port::TaskQueue {
  struct Task {
    void (*function)(void*) = nullptr;
    void* argument = nullptr;
  };

  explicit TaskQueue(Port& port) : fiber(stack[0], [this, &port] { port.run_tasks(*this); }) {}

  base::Stacks stack{1, std::size_t{256} << 20};
  base::Fiber fiber;
  Context context = {.depth = 1, .calls = 1};
  std::uint64_t name = 0;
  std::deque<Task> tasks;
};

Port::Port(int core, const PortConfig& config, CoreHost& host, CommandBuffer commands,
           CoreStatus& status)
    : core_(core), config_(config), host_(host), commands_(commands), status_(status) {}

Port::~Port() = default;

std::span<const std::byte> Port::task_stack() const {
  return queue_ != nullptr ? queue_->stack[0] : std::span<std::byte>();
}

void Port::suspend_task() { queue_->fiber.suspend(); }

// While the core waits, its thread runs whichever tasks the kernel replies to.
void Port::resume_task() {
  queue_ = queues_[static_cast<std::size_t>(commands_.header().context) - 1].get();
  context_ = &queue_->context;
  queue_->fiber.resume();
  queue_ = nullptr;
  context_ = &own_;
}

void Port::submit(Opcode opcode, std::uint64_t value) {
  const Scope scope(*this);
  post(opcode, value);
}

std::uint64_t Port::query(Opcode opcode, std::uint64_t value) {
  const Scope scope(*this);
  post(opcode, value);
  return hand_over();
}

void Port::charge_host_time() {
  const auto nanoseconds = static_cast<double>(host_time_.nanoseconds());
  if (nanoseconds == 0) return;
  post(Opcode::pass_time, static_cast<std::uint64_t>(nanoseconds * 1000 * config_.host_time_scale));
}

void Port::charge_instructions() {
  const std::uint64_t cycles = instructions_.cycles(config_.compute);
  if (cycles != 0) post(Opcode::compute, cycles);
}

void Port::charge_program() {
  if (in_call()) return;
  charge_instructions();
  instructions_.start();
  if (config_.host_time_scale == 0) return;
  charge_host_time();
  host_time_.start();
}

void Port::check_held_buffers() {
  const std::span<const std::byte> changed = held_.changed();
  if (!changed.empty()) note({.kind = mpb::Event::Kind::stored, .buffer = changed});
}

void Port::prepare_return() {
  // A core with plain pointers must not run ahead of virtual time, nor in parallel with the kernel.
  if (has_pointers_) {
    post(Opcode::sync, with_pointers);
    hand_over();
    own_.cached_flag = {};
  }
  if (!held_.empty()) held_.program_runs();
  if (has_pointers_ && config_.checked) watch_forbidden_ranges();
  if (config_.host_time_scale > 0) host_time_.start();
}

void Port::begin() { prepare_return(); }

void Port::finish() {
  if (config_.host_time_scale > 0) charge_host_time();
}

void Port::relax() {
  const Scope scope(*this);
  if (polls_.polled()) {
    status_.polled = status_.outermost;
    status_.log.blocks(call_, messages_);
  }
  post(Opcode::relax);
}

void Port::compute(std::uint64_t cycles) {
  const Scope scope(*this);
  if (context_->calls == 0) polls_.passes_time(/*tells_it=*/false);
  post(Opcode::compute, cycles);
}

Picoseconds Port::now() {
  const Scope scope(*this);
  if (context_->calls == 0) polls_.passes_time(/*tells_it=*/true);
  return static_cast<Picoseconds>(query(Opcode::read_clock));
}

void Port::set_clock_divider(int core, int divider) {
  const Scope scope(*this);
  checked_core(core);
  if (divider < 1 || divider > 64) {
    fail(base::Text("a clock divider must be from 1 to 64, not ", divider).view());
  }
  const Divider change = {core, divider};
  post(Opcode::set_divider, 0, std::as_bytes(std::span(&change, 1)));
}

void Port::fail(std::string_view message) {
  const std::string call = status_.call();
  end_job((call.empty() ? "" : " in " + call) + ": " +
              std::string(message.substr(0, CommandBuffer::max_body_bytes / 2)),
          1);
}

void Port::exit(int status) { end_job(" exited with status " + std::to_string(status), status); }

void Port::end_job(const std::string& message, int status) {
  const std::string text = "core " + std::to_string(core_) + message;
  post(Opcode::fail, static_cast<std::uint64_t>(status), std::as_bytes(std::span(text)));
  // The kernel ends the job when it reaches this command, so another core's earlier failure wins.
  for (;;) hand_over();
}

void Port::enter(const mpb::Call& call) {
  enter_library();
  if (context_->calls++ == 0) {
    CallText& text = status_.outermost;
    if (std::exchange(copied_name_, call.name) != call.name) copy_tail(text.name, call.name);
    if (std::exchange(copied_file_, call.where.file) != call.where.file) {
      copy_tail(text.file, call.where.file);
    }
    text.line = call.where.line;
    status_.has_request = call.request != nullptr;
    if (call.request != nullptr) {
      copy_tail(status_.request.name, call.request->name);
      copy_tail(status_.request.file, call.request->where.file);
      status_.request.line = call.request->where.line;
    }
    status_.in_call = true;
    call_ = &call;
  }
  status_.log.entered(call);
  if (!config_.observed) return;
  if (call.request != nullptr) post_call(*call.request, true);
  post_call(call, false);
}

void Port::post_call(const mpb::Call& call, bool is_request) {
  std::array<std::string_view, 4> texts;
  std::size_t count = 0;
  std::size_t bytes = sizeof call;
  for (const char* text : {call.name, call.where.file, call.type, call.op}) {
    texts[count] =
        std::string_view(text == nullptr ? "" : text).substr(0, CommandBuffer::max_body_bytes / 8);
    bytes += texts[count++].size() + 1;
  }
  std::byte* const body = reserve(Opcode::enter, is_request ? 1 : 0, bytes);
  std::memcpy(body, &call, sizeof call);
  auto* next = reinterpret_cast<char*>(body + sizeof call);
  for (const std::string_view text : texts) {
    next = std::copy(text.begin(), text.end(), next);
    *next++ = '\0';
  }
  append(bytes);
}

void Port::leave() {
  if (config_.observed) post(Opcode::leave);
  if (--context_->calls == 0) {
    status_.in_call = false;
    call_ = nullptr;
    footprint_.end_call();
  }
  leave_library();
}

// The scope is there in an unobserved job too, so that observing it changes no time.
void Port::post_region(Opcode opcode, std::string_view name) {
  if (context_->calls > 0) return;
  const Scope scope(*this);
  polls_.passes_time(/*tells_it=*/false);
  if (!config_.observed) return;
  post(opcode, 0, std::as_bytes(std::span(name.substr(0, mpb::profile::max_name_bytes))));
}

void Port::post_event(const mpb::Event& event) {
  using Kind = mpb::Event::Kind;
  // Only the checker needs it, and its sync below would end a stretch of counted instructions.
  if (event.kind == Kind::exposed && !config_.checked) return;
  std::uint64_t digest = 0;
  if (config_.checked && (event.kind == Kind::request_reads || event.kind == Kind::finished ||
                          event.kind == Kind::relaxed_put)) {
    digest = check::digest_of(event.buffer);
  }
  if (config_.checked) held_.note(event);
  post(Opcode::note, digest, std::as_bytes(std::span(&event, 1)));
  if (config_.checked && event.kind == Kind::allocated) query(Opcode::sync);
  // These come while the program's own code runs. A handoff for a full command buffer would let it
  // go on unsynchronised, and its plain stores would be seen too late.
  if (event.kind == Kind::exposed &&
      commands_.header().command_bytes >= CommandBuffer::flush_bytes / 2) {
    query(Opcode::sync);
  }
}

void Port::offload(void (*task)(void*), void* context, std::uint64_t queue) {
  // With this many queues, a new one reuses the context of one that has no tasks.
  constexpr std::size_t soft_limit = 32;
  const Scope scope(*this);
  if (!chip().capabilities.offload) fail("this job has no offload engine");
  auto found = std::find_if(queues_.begin(), queues_.end(),
                            [queue](const auto& other) { return other->name == queue; });
  if (found == queues_.end() && queues_.size() >= soft_limit) {
    found = std::find_if(queues_.begin(), queues_.end(),
                         [](const auto& other) { return other->tasks.empty(); });
  }
  if (found == queues_.end()) found = queues_.insert(found, std::make_unique<TaskQueue>(*this));
  (*found)->name = queue;
  (*found)->tasks.push_back({task, context});
  post(Opcode::offload, static_cast<std::uint64_t>(found - queues_.begin()) + 1);
}

void Port::run_tasks(TaskQueue& queue) {
  for (;;) {
    const TaskQueue::Task task = queue.tasks.front();
    try {
      task.function(task.argument);
    } catch (const std::exception& error) {
      fail(std::string("an offloaded task threw: ") + error.what());
    }
    queue.tasks.pop_front();
    post(Opcode::end_task);
    hand_over();
  }
}

}  // namespace tilecast::emulator

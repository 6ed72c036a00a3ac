// How a process becomes a core: alone, in a native job or on an emulated chip.
#include "lib/start/launch/start.hpp"

#include <stdio_ext.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <ios>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/mapping/sparse_memory.hpp"
#include "collectives/plugins/user_algorithms.hpp"
#include "lib/cxx/calls/run_program.hpp"
#include "lib/runtime/backend.hpp"
#include "lib/start/emulated/join.hpp"
#include "lib/start/heap/remote_heap.hpp"
#include "lib/start/heap/shared_heap.hpp"
#include "lib/start/hosted/process.hpp"
#include "lib/start/launch/fork_server.hpp"
#include "lib/start/launch/launch_info.hpp"
#include "lib/start/native/native.hpp"
#include "lib/start/preload/hooks.hpp"
#include "tilecast/run.hpp"
#include "tilecast/vector.hpp"

namespace tilecast {
namespace hosted {
namespace {

/// Makes stdout line-buffered, so that a core that is killed loses no output.
void flush_by_lines() {
  if (__fbufsize(stdout) == 1) return;  // The program has chosen no buffer at all.
  static_cast<void>(std::fflush(stdout));
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
}

/// A child that is forked from this process must not open its parent's heap.
constinit pid_t started_as = 0;

class Process {
 public:
  /// Never destroyed, since a program may use the library until its last destructor.
  static Process& self() {
    static auto* const process = new Process;
    return *process;
  }

  Attachment& attach() {
    if (attachment_) return *attachment_;
    join_once();
    try {
      attachment_ = join();
    } catch (const std::exception& error) {
      end_job(name() + " cannot join the job: " + error.what());
    }
    return *attachment_;
  }

  void detach() {
    if (attachment_) attachment_->backend().finish();
    attachment_.reset();
  }

  int run(detail::Program program) {
    if (attachment_) end_job(name() + " calls tilecast::run while it is part of a job already");
    if (info_ && info_->mode == Mode::one_process) {
      run_all(emulated::core_program(program), {});
      return 0;
    }
    const int status = lib::run_program(attach().backend(), {guarded, &program});
    // A failed core stays attached until it exits. Otherwise the launcher would report the others
    // as deadlocked first.
    if (status != 0 && info_) return status;
    // A handle that outlives the function, such as a static one, needs the runtime until the exit.
    lib::Backend& backend = attachment_->backend();
    if (backend.teams().in_use(backend.world())) kept_.push_back(std::move(attachment_));
    attachment_.reset();
    return status;
  }

  void run_all(const emulated::CoreProgram& program, const emulated::MakeSwitch& make_switch) {
    join_once();
    if (info_) emulated::run_all(*info_, settings(), program, make_switch);
  }

  /// Opens the remote heap, the first time, if this is a core of a native job. Returns why that
  /// failed, or nothing.
  const std::string& open_heap() {
    std::call_once(heap_once_, [this] {
      if (!info_ || info_->mode != Mode::native || getpid() != started_as) return;
      try {
        const std::size_t cores = remote_memory()->parts() / 2;
        remote_heap::open(remote_memory(), cores + static_cast<std::size_t>(info_->core));
      } catch (const std::exception& error) {
        heap_failure_ = error.what();
      }
    });
    return heap_failure_;
  }

  void start_shared_heap() {
    const std::string obstacle = open_heap().empty() ? share_heap() : open_heap();
    if (obstacle.empty() || !info_ || info_->core != 0) return;
    std::fprintf(stderr, "tilecast: --shared-heap has no effect: %s\n", obstacle.c_str());
  }

 private:
  /// The heap may need it before the core joins its job, and after it has left.
  const std::shared_ptr<base::SparseMemory>& remote_memory() {
    std::call_once(remote_once_,
                   [this] { remote_ = base::SparseMemory::adopt(info_->remote_memory); });
    return remote_;
  }

  [[nodiscard]] std::string name() const {
    return "core " + std::to_string(info_ ? info_->core : 0);
  }

  lib::Settings settings() {
    if (!algorithms_) load_algorithms();
    return {.algorithms = info_ ? info_->algorithms : std::string_view(),
            .registry = &algorithms_->registry()};
  }

  void load_algorithms() {
    // An exception could not pass through a C program's calls.
    algorithms_.emplace([](const collectives::plugins::Fault& fault) { end_job(fault.what()); });
    try {
      algorithms_->add_linked();
      if (!info_) return;
      for (const std::string& path : info_->plugins) algorithms_->add_plugin(path);
    } catch (const std::invalid_argument& error) {
      end_job(error.what(), 2);
    }
  }

  void join_once() {
    if (!info_) return;
    if (joined_) end_job(name() + " has left its job, and cannot join it a second time");
    joined_ = true;
    flush_by_lines();
  }

  [[nodiscard]] std::unique_ptr<Attachment> join() {
    if (!info_) return make_job_of_one_core(settings());
    if (info_->mode != Mode::native) return emulated::join(*info_, settings());
    return join_native_job(*info_, remote_memory(), settings());
  }

  /// Calls the `detail::Program` that `program` points to, and lets no exception past.
  static int guarded(void* program, Team& world) {
    const auto give_up = [core = world.rank()](const char* what) {
      end_job("core " + std::to_string(core) + ": uncaught exception: " + what);
    };
    try {
      const auto& [call, function] = *static_cast<detail::Program*>(program);
      return call(function, world);
    } catch (const std::exception& error) {
      give_up(error.what());
    } catch (...) {
      give_up("not a std::exception");
    }
    return 1;
  }

  std::optional<LaunchInfo> info_ = take_launch_info();
  bool joined_ = false;
  std::optional<collectives::plugins::UserAlgorithms> algorithms_;
  std::once_flag remote_once_;
  std::shared_ptr<base::SparseMemory> remote_;
  std::once_flag heap_once_;
  std::string heap_failure_;
  std::unique_ptr<Attachment> attachment_;
  std::vector<std::unique_ptr<Attachment>> kept_;
};

/// Before the program's own constructors, so that each core runs them, and their blocks are shared.
[[gnu::constructor(101)]] void start_process() {
  serve_forks_if_invited();
  started_as = getpid();
  if (!take_shared_heap_request()) return;
  const std::ios_base::Init streams;  // For a message, since no other constructor has run.
  Process::self().start_shared_heap();
}

}  // namespace

constinit FiberCore fiber_core;

int run(detail::Program program) { return Process::self().run(program); }

void run_all(const emulated::CoreProgram& program, const emulated::MakeSwitch& make_switch) {
  Process::self().run_all(program, make_switch);
}

lib::Backend& attach() {
  return fiber_core.backend != nullptr ? *fiber_core.backend : Process::self().attach().backend();
}

base::SparseMemory& attach_remote_memory() {
  return fiber_core.port != nullptr ? fiber_core.port->remote_memory()
                                    : Process::self().attach().remote_memory();
}

void detach() { Process::self().detach(); }

}  // namespace hosted

void* detail::allocate_remote(std::size_t count, std::size_t element_bytes,
                              std::size_t alignment) noexcept {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes) ||
      bytes < hosted::shortest_remote_block) {
    return nullptr;
  }
  hosted::Process::self().open_heap();
  return hosted::remote_heap::allocate(bytes, alignment, false);
}

bool detail::release_remote(void* block) noexcept {
  if (!hosted::remote_heap::holds(block)) return false;
  hosted::remote_heap::release(block);
  return true;
}

}  // namespace tilecast

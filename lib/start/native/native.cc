// The one place where the runtime is compiled for the shared-memory port.
#include "lib/start/native/native.hpp"

#include <unistd.h>

#include <cstddef>
#include <string>
#include <utility>

#include "base/mapping/reservation.hpp"
#include "lib/runtime/runtime.hpp"
#include "mpb/shm/port.hpp"

template class tilecast::lib::Runtime<tilecast::mpb::shm::Port>;

namespace tilecast::hosted {
namespace {

namespace shm = mpb::shm;

/// The world's scratch space, and what a program with few teams and requests uses after it.
constexpr std::size_t sparse_bytes =
    base::Arena::usual_bytes / lib::world_scratch_share + (8U << 20U);

/// The port of a profiled job, and its process: the program's own children inherit both.
constinit shm::Port* profiled_port = nullptr;
constinit pid_t profiled_process = 0;

/// After the program's own destructors and exit handlers, which may still make calls.
[[gnu::destructor(101)]] void flush_profile() {
  if (profiled_port != nullptr && profiled_process == getpid()) profiled_port->flush_profile();
}

class NativeAttachment final : public Attachment {
 public:
  NativeAttachment(shm::SharedState shared_state, int core, const lib::Settings& settings)
      : shared_state_(std::move(shared_state)),
        port_(shared_state_, core, [](const std::string& message) { end_job(message); }),
        runtime_(port_, arena_.bytes(), settings) {
    // Many requests miss the TLB more than the caches. A crowded host has no memory to spare.
    if (port_.chip().cores <= sysconf(_SC_NPROCESSORS_ONLN)) arena_.use_huge_pages(sparse_bytes);
    if (!settings.profiled) return;
    profiled_port = &port_;
    profiled_process = getpid();
  }
  ~NativeAttachment() override {
    if (profiled_port == &port_) profiled_port = nullptr;
  }

  lib::Backend& backend() override { return runtime_; }
  base::SparseMemory& remote_memory() override { return shared_state_.remote_memory(); }

 private:
  shm::SharedState shared_state_;
  shm::Port port_;
  base::Reservation arena_{arena_bytes(), "the core's arena"};
  lib::Runtime<shm::Port> runtime_;
};

}  // namespace

std::unique_ptr<Attachment> join_native_job(const LaunchInfo& info,
                                            std::shared_ptr<base::SparseMemory> remote,
                                            const lib::Settings& settings) {
  shm::SharedState shared_state = shm::SharedState::adopt(info.segment, std::move(remote));
  lib::Settings its_settings = settings;
  its_settings.profiled = shared_state.profile_memory() != nullptr;
  return std::make_unique<NativeAttachment>(std::move(shared_state), info.core, its_settings);
}

std::unique_ptr<Attachment> make_job_of_one_core(const lib::Settings& settings) {
  return std::make_unique<NativeAttachment>(shm::SharedState::create({}), 0, settings);
}

}  // namespace tilecast::hosted

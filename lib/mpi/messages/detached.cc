#include "lib/mpi/messages/detached.hpp"

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <vector>

#include "lib/mpi/objects/remote_block.hpp"
#include "lib/runtime/completion_queue.hpp"

namespace tilecast::mpi {
namespace {

lib::CompletionQueue& detached() {
  static auto* const queue = new lib::CompletionQueue(*process.backend);
  return *queue;
}

/// Places in remote memory whose lengths are powers of two. They are cut from slabs, which are
/// allocated as they are needed, and kept.
class SendBuffers {
 public:
  static std::size_t size_class(std::size_t bytes) {
    return static_cast<std::size_t>(std::bit_width(std::max(bytes, least_bytes) - 1));
  }

  std::optional<std::size_t> take(std::size_t size_class) {
    std::vector<std::size_t>& unused = unused_.at(size_class);
    if (taken_ == most_messages || (unused.empty() && !add_slab(size_class))) return std::nullopt;
    ++taken_;
    const std::size_t offset = unused.back();
    unused.pop_back();
    return offset;
  }

  void give_back(std::size_t size_class, std::size_t offset) {
    --taken_;
    unused_.at(size_class).push_back(offset);
  }

 private:
  static constexpr std::size_t least_bytes = 512;
  static constexpr std::size_t slab_bytes = 64 << 10;
  static constexpr std::size_t most_slabs = 512;
  /// Each takes some of the runtime's private memory too.
  static constexpr std::size_t most_messages = 16'384;

  bool add_slab(std::size_t size_class) {
    if (slabs_ == most_slabs) return false;
    base::Text refusal;
    const std::optional<std::size_t> slab = try_allocate_remote(slab_bytes, refusal);
    if (!slab) return false;
    ++slabs_;
    for (std::size_t at = 0; at < slab_bytes; at += std::size_t{1} << size_class) {
      unused_.at(size_class).push_back(*slab + at);
    }
    return true;
  }

  std::array<std::vector<std::size_t>, std::bit_width(longest_buffered)> unused_;
  std::size_t slabs_ = 0;
  std::size_t taken_ = 0;
};

SendBuffers& send_buffers() {
  static auto* const buffers = new SendBuffers;
  return *buffers;
}

class BufferedSend final : public Detached {
 public:
  BufferedSend(lib::Pending& pending, std::size_t size_class, std::size_t offset)
      : pending_(pending), size_class_(size_class), offset_(offset) {}

  void finish(const Call& /*call*/) override {
    process.backend->requests().retire(pending_);
    send_buffers().give_back(size_class_, offset_);
  }

 private:
  lib::Pending& pending_;
  std::size_t size_class_;
  std::size_t offset_;
};

}  // namespace

void detach(lib::Pending& pending, Detached* owner) {
  pending.holder = owner;
  detached().add(pending);
  process.after_calls = finish_detached;
}

void finish_detached(const Call& call) {
  while (lib::Pending* const pending = detached().first_complete()) {
    lib::CompletionQueue::remove(*pending);
    std::unique_ptr<Detached>(static_cast<Detached*>(pending->holder))->finish(call);
  }
  if (detached().any() == nullptr) process.after_calls = nullptr;
}

bool try_buffer(const Call& call, const lib::Envelope& to, std::span<const std::byte> bytes) {
  // The runtime copies a message to this core itself. Under --check every send waits.
  if (to.synchronous || to.core == process.world->rank || process.checked) return false;
  lib::Backend& backend = *process.backend;
  if (process.after_calls != nullptr) {
    // Earlier ones may be all that is in the way.
    backend.progress().poll();
    finish_detached(call);
    if (backend.messages().try_send(to, bytes)) return true;
  }
  const std::size_t size_class = SendBuffers::size_class(bytes.size());
  const std::optional<std::size_t> offset = send_buffers().take(size_class);
  if (!offset) return false;
  lib::Pending& pending =
      *backend.messages().begin_buffered_send(backend.world(), to, bytes, *offset);
  detach(pending, new BufferedSend(pending, size_class, *offset));
  return true;
}

}  // namespace tilecast::mpi

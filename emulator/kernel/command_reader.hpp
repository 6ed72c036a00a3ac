// The kernel's side of the command buffers. A reply is sent as soon as it is known, usually before
// its command completes in virtual time, so that a core's process runs in parallel with the kernel.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "emulator/kernel/actor.hpp"
#include "emulator/kernel/host.hpp"

namespace tilecast::emulator {

class CommandReader {
 public:
  CommandReader(Host& host, int cores, std::size_t mpb_bytes)
      : host_(host),
        capacity_(CommandBuffer::capacity(mpb_bytes)),
        cores_(static_cast<std::size_t>(cores)) {}

  /// The actor's next command. If there is none, the actor's code runs until there is.
  Command peek(Actor& actor) {
    while (actor.next_command == actor.batch_bytes) {
      if (core_of(actor).running == &actor) {
        collect(actor.core());
      } else {
        reply(actor);
      }
    }
    return load<Command>(&actor.batch[actor.next_command]);
  }
  /// The body of the command that `peek` returned. Valid until the next `reply` or `peek`.
  static std::span<const std::byte> body(const Actor& actor, const Command& command) {
    return {actor.batch.data() + actor.next_command + sizeof(Command), command.body_bytes};
  }
  static void pop(Actor& actor, const Command& command) {
    actor.next_command += Command::bytes_with(command.body_bytes);
  }

  /// Among many cores, a long batch has left the host's cache by the time its turn comes.
  static void prefetch(const Actor& actor) {
    const std::size_t end = std::min(actor.batch_bytes, actor.next_command + 256);
    for (std::size_t at = actor.next_command; at < end; at += 64) {
      __builtin_prefetch(&actor.batch[at], 0, 2);
    }
  }

  void reply(Actor& actor, std::uint64_t value = 0, std::span<const std::byte> bytes = {});

  /// Only a core can write its private memory. It gets these bytes before its next reply, and so
  /// before it can have seen any flag that followed them.
  void deliver(int core, std::uint64_t address, std::vector<std::byte> bytes) {
    cores_[static_cast<std::size_t>(core)].deliveries.emplace_back(address, std::move(bytes));
  }

 private:
  struct Core {
    std::vector<std::pair<std::uint64_t, std::vector<std::byte>>> deliveries;
    Actor* running = nullptr;  ///< The actor whose code owns the command buffer.
    bool ended = false;
  };

  Core& core_of(const Actor& actor) { return cores_[static_cast<std::size_t>(actor.core())]; }
  void collect(int core);
  void send_deliveries(int core);
  void read_batch(Actor& actor, const CommandBuffer& buffer, Host::CoreState state);

  Host& host_;
  std::size_t capacity_;
  std::vector<Core> cores_;
};

}  // namespace tilecast::emulator

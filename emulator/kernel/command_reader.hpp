// The engine's side of the mailboxes. An answer goes out as soon as it is known, which is usually
// before its request is done in virtual time, so that a core's process runs beside the engine.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "emulator/kernel/actor.hpp"
#include "emulator/kernel/host.hpp"

namespace tilecast::emulator {

class Exchange {
 public:
  Exchange(Host& host, int cores, std::size_t mpb_bytes)
      : host_(host),
        request_room_(CommandBuffer::request_room(mpb_bytes)),
        seats_(static_cast<std::size_t>(cores)) {}

  /// The actor's next request. It lets the actor's code run if it has none.
  Command peek(Actor& actor) {
    while (actor.next_request == actor.batch_bytes) {
      if (seat_of(actor).runner == &actor) {
        collect(actor.core());
      } else {
        answer(actor);
      }
    }
    return load<Command>(&actor.batch[actor.next_request]);
  }
  /// That of the request that `peek` returned. It lasts until the next `answer` or `peek`.
  static std::span<const std::byte> body(const Actor& actor, const Command& request) {
    return {actor.batch.data() + actor.next_request + sizeof(Command), request.body_bytes};
  }
  static void pop(Actor& actor, const Command& request) {
    actor.next_request += Command::bytes_with(request.body_bytes);
  }

  void answer(Actor& actor, std::uint64_t value = 0, std::span<const std::byte> bytes = {});

 private:
  struct Seat {
    Actor* runner = nullptr;  ///< The actor whose code has the mailbox.
    bool ended = false;
  };

  Seat& seat_of(const Actor& actor) { return seats_[static_cast<std::size_t>(actor.core())]; }
  void collect(int core);
  void take_batch(Actor& actor, const CommandBuffer& mailbox, Host::Turn turn);

  Host& host_;
  std::size_t request_room_;
  std::vector<Seat> seats_;
};

}  // namespace tilecast::emulator

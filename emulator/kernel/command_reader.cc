// Hands mailboxes to the cores, and takes them back.
#include "emulator/kernel/command_reader.hpp"

namespace tilecast::emulator {
namespace {

void append(Actor& actor, const void* bytes, std::size_t count) {
  if (actor.batch.size() < actor.batch_bytes + count) actor.batch.resize(actor.batch_bytes + count);
  if (count != 0) std::memcpy(&actor.batch[actor.batch_bytes], bytes, count);
  actor.batch_bytes += count;
}

void append_end(Actor& actor) {
  const Command end = {Opcode::end_core};
  append(actor, &end, sizeof end);
}

}  // namespace

void Exchange::answer(Actor& actor, std::uint64_t value, std::span<const std::byte> bytes) {
  Seat& seat = seat_of(actor);
  // A core and its tasks share one thread of the host, and take turns in this order in every host.
  if (seat.runner != nullptr) collect(actor.core());
  actor.next_request = actor.batch_bytes = 0;
  if (seat.ended) return append_end(actor);

  const CommandBuffer mailbox = host_.mailbox(actor.core());
  mailbox.head() = {.context = actor.context, .value = value};
  if (!bytes.empty()) std::memcpy(mailbox.answer(), bytes.data(), bytes.size());
  const Host::Turn turn = host_.resume(actor.core());
  if (turn == Host::Turn::running) {
    seat.runner = &actor;
  } else {
    take_batch(actor, mailbox, turn);
  }
}

void Exchange::collect(int core) {
  Actor& actor = *std::exchange(seats_[static_cast<std::size_t>(core)].runner, nullptr);
  take_batch(actor, host_.mailbox(core), host_.collect(core));
}

void Exchange::take_batch(Actor& actor, const CommandBuffer& mailbox, Host::Turn turn) {
  const std::size_t bytes = mailbox.head().request_bytes;
  if (bytes > request_room_) {
    throw Failure("core " + std::to_string(actor.core()) + " has overwritten the emulator's memory",
                  Failure::misuse);
  }
  append(actor, mailbox.requests(), bytes);
  if (turn != Host::Turn::last) return;
  seat_of(actor).ended = true;
  append_end(actor);
}

}  // namespace tilecast::emulator

// Passes command buffers to the cores, and copies their batches out.
#include "emulator/kernel/command_reader.hpp"

#include <algorithm>
#include <cstdint>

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

void CommandReader::reply(Actor& actor, std::uint64_t value, std::span<const std::byte> bytes) {
  Core& core = core_of(actor);
  // A core and its offloaded tasks share one host thread and one buffer, so collect the earlier
  // actor's batch first. Both hosts thus run them in the same order.
  if (core.running != nullptr) collect(actor.core());
  if (!core.deliveries.empty()) send_deliveries(actor.core());
  actor.next_command = actor.batch_bytes = 0;
  if (core.ended) return append_end(actor);

  const CommandBuffer buffer = host_.command_buffer(actor.core());
  buffer.header() = {.context = actor.context, .value = value};
  if (!bytes.empty()) std::memcpy(buffer.reply(), bytes.data(), bytes.size());
  const Host::CoreState state = host_.resume(actor.core());
  if (state == Host::CoreState::running) {
    core.running = &actor;
  } else {
    read_batch(actor, buffer, state);
  }
}

[[gnu::noinline]] void CommandReader::send_deliveries(int core) {
  Core& state = cores_[static_cast<std::size_t>(core)];
  const CommandBuffer buffer = host_.command_buffer(core);
  const std::size_t room = capacity_ - sizeof(Command);
  std::size_t used = 0;
  const auto send = [&] {
    buffer.header() = {.context = BatchHeader::deliveries, .value = std::exchange(used, 0)};
    if (state.ended) return;
    Host::CoreState after = host_.resume(core);
    if (after == Host::CoreState::running) after = host_.collect(core);
    state.ended = after == Host::CoreState::ended;
  };
  for (const auto& [address, bytes] : state.deliveries) {
    for (std::size_t done = 0; done < bytes.size();) {
      if (room - used <= sizeof(Delivery)) send();
      const Delivery record{address + done,
                            std::min(bytes.size() - done, room - used - sizeof(Delivery))};
      std::memcpy(buffer.reply() + used, &record, sizeof record);
      std::memcpy(buffer.reply() + used + sizeof record, &bytes[done], record.bytes);
      used += sizeof record + record.bytes;
      done += record.bytes;
    }
  }
  send();
  state.deliveries.clear();
}

void CommandReader::collect(int core) {
  Actor& actor = *std::exchange(cores_[static_cast<std::size_t>(core)].running, nullptr);
  read_batch(actor, host_.command_buffer(core), host_.collect(core));
}

void CommandReader::read_batch(Actor& actor, const CommandBuffer& buffer, Host::CoreState state) {
  const std::size_t bytes = buffer.header().command_bytes;
  if (bytes > capacity_) {
    throw Failure("core " + std::to_string(actor.core()) + " has overwritten the emulator's memory",
                  Failure::misuse);
  }
  append(actor, buffer.commands(), bytes);
  if (state != Host::CoreState::ended) return;
  core_of(actor).ended = true;
  append_end(actor);
}

}  // namespace tilecast::emulator

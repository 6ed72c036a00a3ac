// The memories to which a core has plain pointers, and what other cores put into its buffers.
#include <cstring>
#include <stdexcept>
#include <utility>

#include "emulator/hardware/move_info.hpp"
#include "emulator/job/observer.hpp"
#include "emulator/port/port.hpp"

namespace tilecast::emulator {

void Port::use_pointers() {
  if (!std::exchange(has_pointers_, true)) query(Opcode::sync, with_pointers);
}

void Port::watch_forbidden_ranges() {
  const auto ranges = load<ForbiddenRanges>(commands_.reply());
  if (ranges.front().bytes == 0) return;
  const auto core = static_cast<std::size_t>(core_);
  std::byte* const own = remote_memory().part(core);
  check::Watchpoints::Ranges watched{};
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    watched.at(index) = {remote_memory().with_alias(core, own + ranges[index].offset),
                         ranges[index].bytes};
  }
  watchpoints_.arm(watched, this, [](void* self, const std::byte* touched) {
    Port& port = *static_cast<Port*>(self);
    base::SparseMemory& memory = port.remote_memory();
    const auto part = static_cast<std::size_t>(port.core_);
    const auto offset =
        static_cast<std::size_t>(memory.without_alias(part, touched) - memory.part(part));
    port.note({.kind = mpb::Event::Kind::touched,
               .lines = {port.core_, offset, mpb::Space::remote},
               .bytes = 1});
    port.query(Opcode::sync);
  });
}

std::uint64_t Port::atomic(const mpb::Atomic& atomic) {
  const Scope scope(*this);
  check_range(atomic.word, atomic.bytes);
  invalidate_overlap(atomic.word, atomic.bytes);
  for (const Opcode opcode : {Opcode::send_atomic, Opcode::apply_atomic}) {
    post(opcode, 0, std::as_bytes(std::span(&atomic, 1)));
  }
  const std::uint64_t old = hand_over();
  if (atomic.result(old) != old) polls_.acted();
  return old;
}

std::byte* Port::own_mpb() {
  use_pointers();
  return host_.own_mpb();
}

std::byte* Port::shared_memory(std::size_t bytes) {
  use_pointers();
  return host_.shared_memory(bytes);
}

std::byte* Port::own_remote_memory() {
  use_pointers();
  return host_.remote_memory().part(static_cast<std::size_t>(core_));
}

base::Text Port::commit(std::size_t offset, std::size_t bytes) {
  try {
    host_.remote_memory().commit(static_cast<std::size_t>(core_), offset, bytes);
  } catch (const std::runtime_error& error) {
    return base::Text(error.what());
  }
  const std::byte* const own = host_.remote_memory().part(static_cast<std::size_t>(core_));
  count_buffer(mpb::Event::Kind::allocated, {own + offset, bytes});
  return base::Text();
}

void Port::count_buffer(mpb::Event::Kind kind, std::span<const std::byte> buffer) {
  using enum mpb::Event::Kind;
  if (config_.memory_bytes == 0 || overfull_) return;
  if (kind == finished || kind == released) return footprint_.remove(buffer);
  if (kind == request_reads || kind == request_writes || kind == allocated) {
    footprint_.add(buffer);
  } else if ((kind == reads || kind == writes) && context_->calls > 0) {
    footprint_.add_to_call(buffer);
  }
  overfull_ = footprint_.exceeds(config_.memory_bytes);
  if (overfull_) post(Opcode::overfull, footprint_.bytes());
}

base::Text Port::populate(mpb::Address first, std::size_t bytes) {
  try {
    host_.remote_memory().populate(static_cast<std::size_t>(first.core), first.offset, bytes);
  } catch (const std::runtime_error& error) {
    return base::Text(error.what());
  }
  return base::Text();
}

void Port::decommit(std::size_t offset, std::size_t bytes) {
  query(Opcode::sync);  // The kernel may have yet to execute this core's accesses to these bytes.
  host_.remote_memory().decommit(static_cast<std::size_t>(core_), offset, bytes);
  const std::byte* const own = host_.remote_memory().part(static_cast<std::size_t>(core_));
  count_buffer(mpb::Event::Kind::released, {own + offset, bytes});
}

mpb::Address Port::expose(const std::byte* buffer) const {
  return {core_, first_exposed_offset + reinterpret_cast<std::uintptr_t>(buffer),
          mpb::Space::remote};
}

void Port::take_deliveries() {
  const std::byte* next = commands_.reply();
  for (const std::byte* const end = next + commands_.header().value; next != end;) {
    const auto delivery = load<Delivery>(next);
    next += sizeof delivery;
    std::memcpy(reinterpret_cast<void*>(delivery.address), next, delivery.bytes);
    next += delivery.bytes;
  }
}

}  // namespace tilecast::emulator

#include "lib/cxx/streams/staging.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/runtime/slot_loans.hpp"

namespace tilecast::lib {
namespace {

/// Staging takes five accesses to flags, which cost about what so many lines save.
constexpr std::uint32_t fewest_lines = 16;
constexpr std::size_t most_bytes = std::size_t{32} << 10U;

/// The value of the flag `range`.
struct StagedRange {
  std::uint32_t position = 0;  ///< Its low bits. The reader is less than a ring away.
  std::uint16_t line = 0;      ///< In the writer's MPB.
  std::uint16_t bytes = 0;
};

}  // namespace

StagingWriter::StagingWriter(Backend& backend, const RingBlock& block)
    : backend_(backend), block_(block) {
  backend_.progress().attach(*this);
}

bool StagingWriter::suits(const mpb::Chip& chip, const RingBlock& block) {
  // Elsewhere the read of one flag might overtake the write of the other.
  const bool in_order = !chip.capabilities.posted_writes && !chip.capabilities.coherent;
  return in_order && chip.capabilities.dma_ports == 0 &&
         chip.mpb_bytes / chip.line_bytes <= UINT16_MAX && block.ring_bytes() <= INT32_MAX / 2;
}

std::size_t StagingWriter::stage(std::uint64_t position, std::span<const std::byte> bytes) {
  if (has_range()) read_progress();
  const std::uint32_t line = backend_.chip().line_bytes;
  const std::uint32_t least = fewest_lines * line;
  const auto wanted =
      static_cast<std::uint32_t>(std::min(block_.unwrapped(position, bytes.size()), most_bytes));
  if (has_range() || spilled_ || wanted < least) return 0;
  if (slots_.bytes == 0) {
    slots_ = backend_.slot_loans().borrow(least, (wanted + line - 1) / line * line);
    if (slots_.bytes == 0) return 0;
  }
  const StagedRange range{static_cast<std::uint32_t>(position),
                          static_cast<std::uint16_t>(slots_.offset / line),
                          static_cast<std::uint16_t>(std::min(wanted, slots_.bytes))};
  backend_.access().move({.from_private = bytes.data(),
                          .to_address = {block_.core(), slots_.offset},
                          .bytes = range.bytes,
                          .then = {block_.staged_range(), std::bit_cast<mpb::FlagValue>(range)}});
  at_slots_ = first_ = position;
  end_ = position + range.bytes;
  return range.bytes;
}

void StagingWriter::read_progress() {
  first_ =
      std::clamp<std::uint64_t>(backend_.access().read_flag(block_.progress()) / 2, first_, end_);
}

/// It leaves out what has been read, whose place in the ring may hold later bytes by now.
void StagingWriter::spill() {
  const auto skipped = static_cast<std::size_t>(first_ - at_slots_);
  backend_.access().move({.from_address = {block_.core(), slots_.offset + skipped},
                          .to_address = block_.data(first_),
                          .bytes = static_cast<std::size_t>(end_ - first_),
                          .then = {block_.staged_range(), 0}});
  first_ = end_;
  spilled_ = true;
  const mpb::FlagValue progress = backend_.access().read_flag(block_.progress());
  if (progress % 2 != 0) awaited = {block_.progress(), progress + 1};
}

bool StagingWriter::give_back() {
  if (has_range()) read_progress();
  if (has_range()) spill();
  if (awaited.flag) return false;
  backend_.slot_loans().give_back(std::exchange(slots_, {}));
  return true;
}

bool StagingWriter::advance(bool /*stalled*/) {
  return slots_.bytes > 0 && (spilled_ || backend_.slot_loans().recalled()) && give_back();
}

bool StagingWriter::finish() {
  if (slots_.bytes > 0 && !give_back()) return false;
  backend_.progress().detach(*this);
  return true;
}

void read_staged(Backend& backend, const RingBlock& block, std::uint64_t position,
                 std::span<std::byte> target) {
  Access& access = backend.access();
  access.write_flag({block.progress(), 2 * position + 1});
  const auto range = std::bit_cast<StagedRange>(access.read_flag(block.staged_range()));
  const mpb::Address slots{block.core(), std::size_t{range.line} * backend.chip().line_bytes};
  while (!target.empty()) {
    // Both differences wrap. The one that would be negative is longer than any ring.
    const std::uint32_t within = static_cast<std::uint32_t>(position) - range.position;
    const std::uint32_t before = range.position - static_cast<std::uint32_t>(position);
    mpb::Move move{.from_address = block.data(position),
                   .to_private = target.data(),
                   .bytes = block.unwrapped(position, target.size())};
    if (within < range.bytes) {
      move.from_address = slots + within;
      move.bytes = std::min<std::size_t>(move.bytes, range.bytes - within);
    } else if (range.bytes > 0) {
      move.bytes = std::min<std::size_t>(move.bytes, before);
    }
    position += move.bytes;
    target = target.subspan(move.bytes);
    if (target.empty()) move.then = {block.progress(), 2 * position};
    access.move(move);
  }
}

}  // namespace tilecast::lib
